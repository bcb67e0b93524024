//! Translates lowered FIR to an LLVM module.
//!
//! The passes have decided how values are passed, and the emitter only copies their attributes.
//! Sizes and offsets all come from [`Layouts`], never from LLVM's layout of a struct.

mod addressing;
mod alias_scopes;
mod arithmetic;
mod attributes;
mod barriers;
mod bfloat;
mod branches;
mod calls;
mod conversions;
mod debug;
mod descriptor_queries;
mod descriptors;
mod ffi;
mod float_classes;
mod function;
mod globals;
mod gpu;
mod image;
mod intrinsics;
mod limits;
mod loop_hints;
mod memory;
mod reports;
mod strict;
mod symbols;
mod thread_copies;
mod type_tags;
mod types;
mod values;

use std::cell::RefCell;

use firabi_abi::Target;
use firabi_ir::{Activity, Diagnostic, Location, Module};
use firabi_passes::{LayoutError, Layouts};
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::targets::{TargetData, TargetTriple};

use crate::instrumentation::Instrumentation;
use crate::llvm::parts::partition::{Part, Partition};
use crate::llvm::runtime;
use crate::options::DebugInfo;
pub(crate) use attributes::NO_TAIL_CALLS;
pub(crate) use bfloat::NARROWING as BFLOAT_NARROWING;
pub(crate) use calls::MAY_BE_VARIADIC;
pub(crate) use thread_copies::GETTER as THREAD_COPY_GETTER;

#[derive(Clone, Debug, Default)]
pub struct EmitOptions {
    pub source_name: String,
    pub debug_paths: firabi_passes::PathMap,
    pub optimize: bool,
    pub is_for_object: bool,
    /// String attributes for every function definition, such as `target-cpu`.
    pub function_attributes: Vec<(String, String)>,
    pub debug_info: DebugInfo,
    pub instrumentation: Instrumentation,
}

/// Why something cannot be emitted. The caller that knows the operation adds its location.
struct Failure(String);

type Emitted<T> = Result<T, Failure>;

impl Failure {
    fn at(self, location: Location) -> Diagnostic {
        location.error(self.0)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

impl From<LayoutError> for Failure {
    fn from(error: LayoutError) -> Self {
        Self(error.to_string())
    }
}

impl From<BuilderError> for Failure {
    fn from(error: BuilderError) -> Self {
        Self(format!("LLVM cannot express this: {error}"))
    }
}

/// What the functions and globals of one LLVM module share.
struct Unit<'a, 'ctx> {
    context: &'ctx Context,
    llvm: &'a inkwell::module::Module<'ctx>,
    data: TargetData,
    layouts: &'a Layouts,
    options: &'a EmitOptions,
    symbols: symbols::Symbols<'a, 'ctx>,
    types: RefCell<types::Cache<'ctx>>,
    intrinsics: RefCell<intrinsics::Intrinsics<'ctx>>,
    type_tags: type_tags::Tags<'ctx>,
    access_group: std::cell::OnceCell<Option<inkwell::values::MetadataValue<'ctx>>>,
    debug: Option<debug::Metadata<'ctx>>,
}

/// Emits a module that the lowering pipeline has been run on, without any `gpu.module` inside it.
pub fn lower<'ctx>(
    module: &Module,
    context: &'ctx Context,
    target: &Target,
    options: &EmitOptions,
) -> Result<inkwell::module::Module<'ctx>, Diagnostic> {
    lower_part(module, &Partition::whole(module).code()[0], context, target, options)
}

/// Emits the functions and globals of one part of a lowered module.
pub(crate) fn lower_part<'ctx>(
    module: &Module,
    part: &Part,
    context: &'ctx Context,
    target: &Target,
    options: &EmitOptions,
) -> Result<inkwell::module::Module<'ctx>, Diagnostic> {
    let llvm = context.create_module(&options.source_name);
    let data = TargetData::create(target.llvm_data_layout());
    llvm.set_triple(&TargetTriple::create(target.llvm_triple()));
    llvm.set_data_layout(&data.get_data_layout());
    let layouts = &Layouts::new(module, target)?;
    let debug = debug::Metadata::new(module, part, layouts, options, context, &llvm)
        .map_err(|failure| failure.at(module.location))?;
    let unit = Unit {
        context,
        llvm: &llvm,
        data,
        layouts,
        debug,
        options,
        symbols: symbols::Symbols::new(part),
        types: RefCell::default(),
        intrinsics: RefCell::default(),
        type_tags: type_tags::Tags::default(),
        access_group: Default::default(),
    };
    for item in part.roots() {
        if let Some(name) = item.name() {
            unit.symbol(name).map_err(|failure| failure.at(item.location()))?;
        }
    }
    for definition in part.functions() {
        Activity::current().on(definition.name, || function::emit(&unit, definition))?;
    }
    globals::initialize_all(&unit)?;
    unit.add_bfloat_narrowing().map_err(|failure| failure.at(module.location))?;
    if let Some(debug) = &unit.debug {
        debug.attach_to_globals(&llvm);
    }
    drop(unit);
    add_support_code(&llvm, part, context, target, options).map_err(|it| it.at(module.location))?;
    Ok(llvm)
}

fn add_support_code<'ctx>(
    llvm: &inkwell::module::Module<'ctx>,
    part: &Part,
    context: &'ctx Context,
    target: &Target,
    options: &EmitOptions,
) -> Emitted<()> {
    reports::connect(llvm, target, options)?;
    let sources = runtime::gpu::sources(target).chain(&runtime::SOURCES).chain(&runtime::REPORTS);
    for source in sources.filter(|source| source.is_needed(llvm)) {
        let text = source.text(target, options.instrumentation.sanitizes_threads);
        let support = ffi::parse_module(context, "support code", &text)?;
        let mut attributes = options.function_attributes.clone();
        if source.is_cold() {
            runtime::reports::compile_quickly(&support);
            // The user's hooks must not run in a signal handler.
            attributes.retain(|(name, _)| !name.starts_with("instrument-function"));
        }
        runtime::link(llvm, support, part.number, &attributes).map_err(Failure)?;
    }
    gpu::maths::link(llvm, context, target, &options.function_attributes)?;
    reports::add_unwind_tables(llvm, target, options);
    Ok(())
}
