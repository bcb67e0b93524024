//! The whole compiler in order: parse, verify, passes, emit, optimise, write.

use firabi_abi::{Target, TargetOptions};
use firabi_ir::{Module, StreamParser, key};
use firabi_passes::{PassOptions, Pipeline};
use inkwell::context::Context;

use crate::llvm::backend::{self, Backend};
use crate::llvm::device;
use crate::llvm::emit::{self, EmitOptions};
use crate::llvm::parts::Job;
use crate::timings::Timings;
use crate::{Emit, Error, Inlining, InputError, OptLevel, Options, threads};

/// Compiles FIR text to the output that `options.emit` selects.
pub fn compile(fir: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    compile_timed(fir, options, &mut Timings::default()).map(|compiled| compiled.bytes)
}

pub(crate) struct Compiled {
    pub bytes: Vec<u8>,
    pub target: Target,
}

pub(crate) fn compile_timed(
    fir: &[u8],
    options: &Options,
    timings: &mut Timings,
) -> Result<Compiled, Error> {
    compile_stream(StreamParser::default(), fir, options, timings)
}

/// Compiles FIR text, whose beginning `parser` may already have read.
pub(crate) fn compile_stream(
    parser: StreamParser,
    fir: &[u8],
    options: &Options,
    timings: &mut Timings,
) -> Result<Compiled, Error> {
    // Report an unknown pass before parsing a long file.
    requested_passes(options)?;
    threads::spread(fir.len(), || {
        compile_module(read_rest(parser, fir, timings)?, options, timings)
    })
}

/// Compiles a module that has been verified.
pub(crate) fn compile_module(
    mut module: Module,
    options: &Options,
    timings: &mut Timings,
) -> Result<Compiled, Error> {
    let passes = pipeline(options.passes.iter().map(String::as_str).chain(["lower"]))?;
    let target = target_of(&module, options)?;
    let native = backend::lto::native_instead(&module, &target, options)?;
    let options = native.as_ref().unwrap_or(options);
    let tune_cpu = module
        .attrs
        .read(key::TUNE_CPU)
        .filter(|_| module.attrs.read(key::TARGET_CPU) == Some(target.cpu()));
    let backend = timings.measure("llvm-start", || Backend::new(&target, tune_cpu, options))?;
    let emit_options = EmitOptions {
        source_name: String::from_utf8_lossy(
            &options.codegen.debug_paths.apply(options.source_name.as_bytes()),
        )
        .into_owned(),
        debug_paths: options.codegen.debug_paths.clone(),
        optimize: options.opt_level > OptLevel::O0,
        is_for_object: options.emit == Emit::Object,
        function_attributes: backend.function_attributes(),
        debug_info: options.codegen.debug_info,
        instrumentation: options.codegen.instrumentation.clone(),
    };

    run(&passes, &mut module, &target, options, timings)?;

    if options.device_only && !target.is_gpu() {
        let (bytes, target) = device::compile_device(module, &target, options, timings)?;
        return Ok(Compiled { bytes, target });
    }
    device::embed_devices(&mut module, &target, options, timings)?;

    let job = Job { module: &module, target: &target, options, emit_options: &emit_options };
    if let Some(bytes) = job.compile_in_parts(timings)? {
        // Free the module in the background.
        rayon::spawn(move || drop(module));
        return Ok(Compiled { bytes, target });
    }
    let context = Context::create();
    let lowered =
        timings.measure("emit", || emit::lower(&module, &context, &target, &emit_options))?;
    // Free the module now, since LLVM is about to need the memory.
    drop(module);
    let bytes = backend.finish(&lowered, timings)?;
    Ok(Compiled { bytes, target })
}

/// Runs only the passes that `options` names, and prints the FIR.
pub(crate) fn transform(
    fir: &[u8],
    options: &Options,
    timings: &mut Timings,
) -> Result<String, Error> {
    let requested = requested_passes(options)?;
    threads::spread(fir.len(), || {
        let mut module = read(fir, timings)?;
        // Parsing and printing alone work even for a target that firabi does not know.
        if !options.passes.is_empty() || options.target.is_some() {
            let target = target_of(&module, options)?;
            run(&requested, &mut module, &target, options, timings)?;
        }
        Ok(timings.measure("print", || firabi_ir::print(&module)))
    })
}

pub(crate) fn read(fir: &[u8], timings: &mut Timings) -> Result<Module, Error> {
    read_rest(StreamParser::default(), fir, timings)
}

fn read_rest(parser: StreamParser, fir: &[u8], timings: &mut Timings) -> Result<Module, Error> {
    let module = timings.measure("parse", || parser.finish(fir))?;
    timings.measure("verify", || verify(&module))?;
    Ok(module)
}

pub(crate) fn verify(module: &Module) -> Result<(), Error> {
    let mut errors = firabi_ir::verify_all(module).into_iter().map(InputError::from);
    errors
        .next()
        .map_or(Ok(()), |first| Err(InputError { others: errors.collect(), ..first }.into()))
}

pub(crate) fn requested_passes(options: &Options) -> Result<Pipeline, Error> {
    pipeline(options.passes.iter().map(String::as_str))
}

pub(crate) fn pipeline<'a>(names: impl Iterator<Item = &'a str>) -> Result<Pipeline, Error> {
    Pipeline::named(&names.collect::<Vec<_>>())
        .map_err(|unknown| Error::Options(unknown.to_string()))
}

pub(crate) fn run(
    pipeline: &Pipeline,
    module: &mut Module,
    target: &Target,
    options: &Options,
    timings: &mut Timings,
) -> Result<(), Error> {
    let mut pass_options = PassOptions::default();
    pass_options.optimize = options.opt_level > OptLevel::O0;
    pass_options.rewrites_loops =
        options.opt_level >= OptLevel::O2 && options.codegen.size_attributes.is_empty();
    pass_options.copies_loops = pass_options.rewrites_loops && options.opt_level == OptLevel::O3;
    pass_options.copies_procedures = pass_options.copies_loops
        && !options.codegen.no_inlining
        && options.codegen.instrumentation.coverage.is_none();
    pass_options.keeps_vector_width =
        options.codegen.function_attributes.iter().any(|it| it.0 == "prefer-vector-width");
    pass_options.protects_parentheses = options.codegen.protects_parentheses;
    pass_options.external_blas = options.codegen.external_blas;
    pass_options.keeps_loop_order = options.codegen.keeps_loop_order;
    pass_options.vectorizes_guarded_calls = options.codegen.vectorizes_guarded_calls;
    pass_options.underscoring = !options.codegen.no_underscoring;
    pass_options.checks = options.codegen.checks;
    pass_options.message_paths.clone_from(&options.codegen.message_paths);
    pass_options.unreported_exceptions = options.codegen.unreported_exceptions;
    pass_options.stack_arrays = options.codegen.stack_arrays;
    pass_options.heap_arrays = options.codegen.heap_arrays;
    pass_options.drops_unused_variables = options.codegen.drops_unused_variables;
    pass_options.limited_complex_range = options.codegen.limited_complex_range;
    pass_options.strict_float = options.codegen.strict_float;
    pass_options.link_time_optimization = options.codegen.lto;
    let wants_inlining = pass_options.optimize || options.passes.iter().any(|it| it == "inline");
    let by_default = if wants_inlining { Inlining::Auto } else { Inlining::Never };
    pass_options.inlining = options.inlining.unwrap_or(by_default);
    pass_options.remarks.clone_from(&options.remarks);
    pass_options.warnings.clone_from(&options.warnings);
    pass_options.gpu_arch.clone_from(&options.gpu_arch);
    pass_options.device_only = options.device_only;
    pass_options.variadic.clone_from(&options.variadic);
    pass_options.verify_each = options.verify_each;
    Ok(pipeline.run(module, target, &pass_options, &mut |pass, took| timings.record(pass, took))?)
}

/// The target that the options name, else the module's, else the host.
pub(crate) fn target_of(module: &Module, options: &Options) -> Result<Target, Error> {
    let recorded = module.attrs.read(key::TARGET_TRIPLE);
    let host = backend::host_triple();
    let lowered_for = module.attrs.read(key::LOWERED_FOR);
    let triple = options.target.as_deref().or(lowered_for).or(recorded).unwrap_or(&host);
    let refuse = |error: firabi_abi::Error| Error::Options(error.to_string());
    let baseline: Target = triple.parse().map_err(refuse)?;
    if let Some(earlier) = lowered_for.filter(|&earlier| earlier != baseline.llvm_triple()) {
        return Err(Error::Options(format!("this module was lowered for {earlier}, not {triple}")));
    }

    let mut chosen = TargetOptions::default();
    chosen.abi_name.clone_from(&options.codegen.abi);
    chosen.float_abi = options.codegen.float_abi;
    // The module's CPU means nothing on another architecture.
    let is_same_arch = |it: &str| it.parse().is_ok_and(|it: Target| it.arch() == baseline.arch());
    if options.codegen.cpu.is_some() {
        chosen.cpu.clone_from(&options.codegen.cpu);
    } else if recorded.is_none_or(is_same_arch) {
        chosen.cpu = module.attrs.read(key::TARGET_CPU).map(String::from);
        chosen.features = module.target_features().join(",");
    }
    chosen.features.extend(options.codegen.features.iter().flat_map(|feature| [",", feature]));
    Target::new(triple, &chosen).map_err(refuse)
}
