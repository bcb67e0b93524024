//! From an LLVM module to bytes: LLVM's verifier, optimiser and code generator.

mod c_calls;
mod constructors;
mod debug_records;
pub(crate) mod debug_slots;
mod ffi;
mod hardening;
mod instrument;
mod keep_list;
mod lane_order;
mod libmvec;
pub(crate) mod lto;
mod machine;
mod module_flags;
pub(crate) mod quad_math;
mod sanitizer_defaults;
mod symbols;
mod tuning;

use std::os::fd::AsRawFd;

use firabi_abi::{ObjectFormat, Target};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, TargetMachine};
use inkwell::values::FunctionValue;

pub(crate) use ffi::{make_declaration, on_fatal_error};
pub(crate) use machine::{host_cpu, host_features, host_triple, is_x86_64_glibc};

use crate::llvm::emit::THREAD_COPY_GETTER;
use crate::timings::Timings;
use crate::{Emit, Error, OptLevel, Options};

/// Sets LLVM's options for the whole process: ours, and then the user's.
pub(crate) fn set_llvm_options(reorders_sums: bool, users: &[String]) {
    let ours = tuning::process_options(reorders_sums).map(|it| it as &str);
    ffi::set_llvm_options(ours.chain(users.iter().map(String::as_str)));
}

/// LLVM, set up for one target and one set of options.
pub(crate) struct Backend<'a> {
    target: &'a Target,
    tune_cpu: Option<String>,
    options: &'a Options,
    machine: TargetMachine,
}

impl<'a> Backend<'a> {
    /// Refuses the settings on which LLVM would later abort.
    pub fn new(
        target: &'a Target,
        tune_cpu: Option<&str>,
        options: &'a Options,
    ) -> Result<Self, Error> {
        if options.codegen.libmvec {
            libmvec::check_target(target)?;
        }
        machine::prepare(target, tune_cpu)?;
        let machine = machine::create(target, options)?;
        Ok(Self { target, tune_cpu: tune_cpu.map(str::to_owned), options, machine })
    }

    /// A back end for one part, since threads cannot share one. [`Self::new`] must have accepted
    /// the settings.
    pub fn for_part(target: &'a Target, options: &'a Options) -> Result<Self, Error> {
        Ok(Self { target, tune_cpu: None, options, machine: machine::create(target, options)? })
    }

    /// The string attributes that every function definition must carry.
    pub fn function_attributes(&self) -> Vec<(String, String)> {
        let codegen = &self.options.codegen;
        let frame_pointer = codegen.frame_pointer.unwrap_or(self.options.opt_level == OptLevel::O0);
        // inkwell never frees the machine's own copy of these.
        let own = self.target.features().split_terminator(',');
        let features =
            tuning::features(self.target).iter().copied().chain(own).collect::<Vec<_>>().join(",");
        [
            ("target-cpu", self.machine.get_cpu().to_string()),
            ("target-features", features),
            ("tune-cpu", self.tune_cpu.clone().unwrap_or_default()),
            (
                "prefer-vector-width",
                tuning::vector_width(self.target).unwrap_or_default().to_owned(),
            ),
            ("frame-pointer", if frame_pointer { "all" } else { "" }.to_owned()),
        ]
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (name.to_owned(), value))
        .chain(hardening::function_attributes(&codegen.hardening, self.target))
        .chain(codegen.function_attributes.iter().cloned())
        .collect()
    }

    /// Verifies, optimises and writes out a module that the emitter has just made.
    pub fn finish(&self, module: &Module, timings: &mut Timings) -> Result<Vec<u8>, Error> {
        module_flags::add(module, self.target, self.options);
        self.mark_definitions(module);
        symbols::prepare(module, self.target, &self.options.codegen.symbols);
        if firabi_passes::has_quad(self.target) {
            quad_math::call_glibc(module);
        }
        timings.measure("llvm-verify", || verify(module))?;
        let (bytes, errors) = ffi::collecting_errors(module.get_context(), || {
            let optimize = || self.instrumenting(module, || self.optimize(module));
            timings.measure("llvm-optimize", optimize)?;
            // LLVM IR that is not for the linker may still be optimised by someone else.
            if matches!(self.options.emit, Emit::Object | Emit::Assembly)
                || self.options.codegen.lto
            {
                c_calls::make_variadic(module)
                    .map_err(|error| Error::Internal(format!("cannot retype a call: {error}")))?;
            }
            symbols::assign_sections(module, self.target, &self.options.codegen);
            timings.measure("llvm-write", || self.write(module))
        });
        if errors.is_empty() {
            bytes
        } else {
            Err(Error::Options(format!("LLVM cannot compile this: {}", errors.join("\n"))))
        }
    }

    fn optimize(&self, module: &Module) -> Result<(), Error> {
        let (level, codegen) = (self.options.opt_level, &self.options.codegen);
        // These pipelines vectorise from level 2 on, whatever the pass builder's options say.
        let name = if codegen.lto { "lto-pre-link" } else { "default" };
        let mut pipeline = format!("{name}<O{}>", level.number());
        if level >= OptLevel::O2 {
            pipeline.insert_str(0, tuning::FIRST_PASSES);
        }
        if level == OptLevel::O1 && codegen.force_loop_vectorizer {
            pipeline += ",function(loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg)";
        }
        if level == OptLevel::O1 && codegen.force_slp_vectorizer {
            pipeline += ",function(slp-vectorizer)";
        }
        let unroll = codegen.unroll_loops.unwrap_or(level >= OptLevel::O2);
        let tuning = PassBuilderOptions::create();
        tuning.set_loop_unrolling(unroll);
        tuning.set_loop_interleaving(unroll);

        let mut kept = debug_slots::whole_globals(module);
        if codegen.libmvec {
            kept.extend(libmvec::offer(module, &self.machine, codegen.vectorizes_guarded_calls));
        }
        keep_list::add(module, &kept);
        module
            .run_passes(&pipeline, &self.machine, tuning)
            .map_err(|error| Error::Internal(format!("LLVM rejects {pipeline}: {error}")))?;
        // The linker will optimise the module further.
        if codegen.lto {
            lto::seal_alias_boundaries(module);
            return Ok(());
        }
        if level >= OptLevel::O2 && tuning::may_have_wide_vectors(self.target) {
            lane_order::exchange_quarters(module)
                .map_err(|error| Error::Internal(format!("cannot reorder a vector: {error}")))?;
        }
        self.inline_thread_copies(module)?;
        keep_list::remove(module);
        debug_slots::add(module, &self.machine.get_target_data())
            .map_err(|error| Error::Internal(format!("cannot describe a variable: {error}")))
    }

    /// Until now, the optimiser has taken these functions to have no effects.
    fn inline_thread_copies(&self, module: &Module) -> Result<(), Error> {
        let is_getter = |it: &FunctionValue| {
            it.get_name().to_bytes().starts_with(THREAD_COPY_GETTER.as_bytes())
        };
        let getters: Vec<_> = module.get_functions().filter(is_getter).collect();
        if getters.is_empty() {
            return Ok(());
        }
        let always = module
            .get_context()
            .create_enum_attribute(Attribute::get_named_enum_kind_id("alwaysinline"), 0);
        for getter in getters {
            getter.remove_enum_attribute(
                AttributeLoc::Function,
                Attribute::get_named_enum_kind_id("noinline"),
            );
            getter.add_attribute(AttributeLoc::Function, always);
        }
        (module.run_passes("always-inline", &self.machine, PassBuilderOptions::create()))
            .map_err(|error| Error::Internal(format!("LLVM cannot inline: {error}")))
    }

    fn mark_definitions(&self, module: &Module) {
        let codegen = &self.options.codegen;
        let protector = codegen.hardening.stack_protector.filter(|_| !self.target.is_gpu());
        // Each comes with the attribute that LLVM does not allow beside it.
        let wanted = (codegen.size_attributes.iter().map(|&name| (name, "optnone")))
            .chain(protector.map(|name| (name, "naked")))
            .chain(codegen.no_inlining.then_some(("noinline", "alwaysinline")));
        for (name, rival) in wanted {
            let [kind, rival] = [name, rival].map(Attribute::get_named_enum_kind_id);
            let attribute = module.get_context().create_enum_attribute(kind, 0);
            for function in module.get_functions().filter(|it| it.count_basic_blocks() > 0) {
                if function.get_enum_attribute(AttributeLoc::Function, rival).is_none() {
                    function.add_attribute(AttributeLoc::Function, attribute);
                }
            }
        }
    }

    fn write(&self, module: &Module) -> Result<Vec<u8>, Error> {
        let file_type = match self.options.emit {
            Emit::LlvmIr => return Ok(print(module)),
            Emit::Bitcode => return Ok(module.write_bitcode_to_memory().as_slice().to_vec()),
            Emit::Assembly => FileType::Assembly,
            Emit::Object if self.target.object_format() == ObjectFormat::Ptx => FileType::Assembly,
            Emit::Object => FileType::Object,
        };
        match self.machine.write_to_memory_buffer(module, file_type) {
            Ok(buffer) => Ok(buffer.as_slice().to_vec()),
            Err(error) => Err(Error::Options(format!(
                "LLVM cannot write this kind of output for {}: {}",
                self.target,
                error.to_string()
            ))),
        }
    }
}

fn verify(module: &Module) -> Result<(), Error> {
    let Err(complaint) = module.verify() else { return Ok(()) };
    let culprit = module.get_functions().find(|function| !function.verify(false));
    let place = culprit.map(|it| format!(" for `{}`", it.get_name().to_string_lossy()));
    Err(Error::Internal(format!(
        "`emit` made invalid LLVM IR{}\n{}",
        place.unwrap_or_default(),
        complaint.to_string_lossy().trim_end()
    )))
}

/// Prints through a temporary file. LLVM buffers output to a file but not to a string, so this is
/// twice as fast.
fn print(module: &Module) -> Vec<u8> {
    let through_file = || {
        // A file without a name cannot be left behind.
        let file = tempfile::tempfile().ok()?;
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        module.print_to_file(&path).ok()?;
        std::fs::read(path).ok()
    };
    through_file().unwrap_or_else(|| module.print_to_string().to_bytes().to_vec())
}
