//! The sanitizers' options that suit Fortran. The object with the main program carries them, and the
//! environment overrides them.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::values::InstructionValue;

use crate::instrumentation::Instrumentation;

/// libomp is not instrumented, so what it does with memory would look like races.
const FOR_THREADS: &str = "ignore_noninstrumented_modules=1";
/// flang's runtime has no frame pointers, so the quick way would stop short of the `allocate`.
const FOR_LEAKS: &str = "fast_unwind_on_malloc=0";

pub(super) fn add(module: &Module, settings: &Instrumentation) -> Result<(), BuilderError> {
    let main = module.get_function("main").and_then(|it| it.get_first_basic_block());
    let Some(start) = main.and_then(|entry| entry.get_first_instruction()) else { return Ok(()) };
    if settings.sanitizes_threads {
        define(module, "__tsan_default_options", FOR_THREADS)?;
        // Archer looks only there, and warns if the option is missing.
        export(module, start, "TSAN_OPTIONS", FOR_THREADS)?;
    }
    if settings.finds_leaks {
        define(module, "__lsan_default_options", FOR_LEAKS)?;
    }
    Ok(())
}

/// Defines a function that returns `options`, unless the program has its own.
fn define(module: &Module, name: &str, options: &str) -> Result<(), BuilderError> {
    if module.get_function(name).is_some() {
        return Ok(());
    }
    let context = module.get_context();
    let ty = context.ptr_type(Default::default()).fn_type(&[], false);
    let function = module.add_function(name, ty, None);
    // It runs before the sanitizer is ready.
    let kind = Attribute::get_named_enum_kind_id("disable_sanitizer_instrumentation");
    function.add_attribute(AttributeLoc::Function, context.create_enum_attribute(kind, 0));
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(function, ""));
    builder.build_return(Some(&builder.build_global_string_ptr(options, "")?)).map(drop)
}

/// Sets an environment variable, unless it is set already.
fn export<'ctx>(
    module: &Module<'ctx>,
    before: InstructionValue<'ctx>,
    name: &str,
    value: &str,
) -> Result<(), BuilderError> {
    let context = module.get_context();
    let (pointer, int) = (context.ptr_type(Default::default()).into(), context.i32_type());
    let ty = int.fn_type(&[pointer, pointer, int.into()], false);
    let setenv =
        module.get_function("setenv").unwrap_or_else(|| module.add_function("setenv", ty, None));
    let builder = context.create_builder();
    builder.position_before(&before);
    let text =
        |text| builder.build_global_string_ptr(text, "").map(|it| it.as_pointer_value().into());
    let arguments = [text(name)?, text(value)?, int.const_zero().into()];
    builder
        .build_indirect_call(ty, setenv.as_global_value().as_pointer_value(), &arguments, "")
        .map(drop)
}
