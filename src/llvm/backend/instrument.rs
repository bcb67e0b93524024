//! Runs LLVM's passes for sanitizers, coverage and profiles, and collects its remarks.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use firabi_abi::ObjectFormat;
use inkwell::GlobalVisibility;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;

use super::{Backend, constructors, ffi, sanitizer_defaults};
use crate::instrumentation::Profile;
use crate::{Emit, Error};

impl Backend<'_> {
    /// Runs `optimize` between the passes that count, which must see the code as it was written, and
    /// those that check, which should see only the accesses that are left.
    pub(super) fn instrumenting(
        &self,
        module: &Module,
        optimize: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let settings = &self.options.codegen.instrumentation;
        if !settings.needs_one_module() {
            return optimize();
        }
        // The attributes also keep the optimiser from reading memory that the source does not.
        let mut checks = Vec::new();
        if settings.sanitizes_addresses {
            mark_functions(module, "sanitize_address");
            checks.push("asan");
        }
        if settings.sanitizes_threads {
            mark_functions(module, "sanitize_thread");
            checks.push("tsan-module,function(tsan)");
        }
        if let Some(path) = &settings.coverage {
            name_coverage_files(module, path)?;
            self.run(module, "insert-gcov-profiling")?;
        }
        match &settings.profile {
            Some(Profile::Generate(pattern)) => {
                self.name_profile(module, pattern);
                self.run(module, "pgo-instr-gen,instrprof")?;
            }
            Some(Profile::Use) => {
                self.run(module, "pgo-instr-use")?;
                let warnings = ffi::take_warnings().into_iter();
                settings.messages.add(warnings.map(|text| format!("warning: {text}")));
            }
            None => {}
        }

        if settings.has_remarks {
            let mut outcome = Ok(());
            let text = ffi::capturing_messages(module.get_context(), || outcome = optimize());
            let text =
                text.map_err(|it| Error::Options(format!("cannot collect remarks: {it}")))?;
            settings.messages.add(text.lines().map(String::from));
            outcome?;
        } else {
            optimize()?;
        }

        sanitizer_defaults::add(module, settings).map_err(|error| {
            Error::Internal(format!("cannot set a sanitizer's options: {error}"))
        })?;
        checks.into_iter().try_for_each(|passes| self.run(module, passes))?;
        if settings.strips_lines {
            module.strip_debug_info();
        }
        if matches!(self.options.emit, Emit::Object | Emit::Assembly)
            && self.target.object_format() == ObjectFormat::Elf
        {
            constructors::move_to_arrays(module, self.target);
        }
        Ok(())
    }

    fn run(&self, module: &Module, passes: &str) -> Result<(), Error> {
        (module.run_passes(passes, &self.machine, PassBuilderOptions::create()))
            .map_err(|error| Error::Internal(format!("LLVM rejects {passes}: {error}")))
    }

    /// compiler-rt looks for this variable, which every instrumented object defines.
    fn name_profile(&self, module: &Module, pattern: &Path) {
        const NAME: &str = "__llvm_profile_filename";
        let text = module.get_context().const_string(pattern.as_os_str().as_bytes(), true);
        let variable = module.add_global(text.get_type(), None, NAME);
        variable.set_initializer(&text);
        variable.set_constant(true);
        variable.set_visibility(GlobalVisibility::Hidden);
        if self.target.has_comdats() {
            variable.set_comdat(module.get_or_insert_comdat(NAME));
        } else {
            variable.set_linkage(Linkage::WeakAny);
        }
    }
}

/// Support code is left out: its errors are not the user's, and it runs while they are reported.
/// So is the last step of a task reduction, which libomp takes before it says that the tasks are over.
fn mark_functions(module: &Module, attribute: &str) {
    let kind = Attribute::get_named_enum_kind_id(attribute);
    let attribute = module.get_context().create_enum_attribute(kind, 0);
    for function in module.get_functions().filter(|it| it.count_basic_blocks() > 0) {
        let name = function.get_name().to_bytes();
        if !name.starts_with(b"firabi_") && !name.starts_with(b"firabi.fold_reduction.") {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

fn name_coverage_files(module: &Module, path: &Path) -> Result<(), Error> {
    let context = module.get_context();
    let path = path.to_str().ok_or_else(|| {
        Error::Options(format!("coverage needs a path in UTF-8, unlike '{}'", path.display()))
    })?;
    for unit in module.get_global_metadata("llvm.dbg.cu") {
        let entry = context.metadata_node(&[context.metadata_string(path).into(), unit.into()]);
        module.add_global_metadata("llvm.gcov", &entry).expect("the entry is a node");
    }
    Ok(())
}
