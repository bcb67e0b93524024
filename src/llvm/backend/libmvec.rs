//! `-fveclib=libmvec`: lets LLVM's vectorisers call glibc's vector maths functions.
//!
//! LLVM's C interface cannot select a vector library. So this gives each scalar call the
//! attribute `vector-function-abi-variant`, as selecting one would.

use firabi_abi::Target;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};
use inkwell::values::{AnyValueEnum, BasicValue, CallSiteValue, FunctionValue, PointerValue};

use crate::Error;

const IN_EVERY_GLIBC: &str = "cos exp log pow sin";
const SINCE_2_35: &str =
    "acos acosh asin asinh atan atan2 atanh cosh erf erfc hypot log10 sinh tan tanh";
const WITH_TWO_ARGUMENTS: [&str; 3] = ["atan2", "hypot", "pow"];

/// A program is taken to be linked with the C library that firabi itself runs on.
fn has_newer_functions() -> bool {
    let version = super::ffi::glibc_version()
        .and_then(|it| it.strip_prefix("2.")?.split('.').next()?.parse::<u32>().ok());
    cfg!(target_arch = "x86_64") && version.is_some_and(|minor| minor >= 35)
}

pub(super) fn check_target(target: &Target) -> Result<(), Error> {
    if super::is_x86_64_glibc(target) {
        return Ok(());
    }
    Err(Error::Options(format!("-fveclib=libmvec needs x86-64 with glibc, not {target}")))
}

/// Declares the vector functions and returns them. They must stay declared until the vectorisers
/// have run.
pub(super) fn offer<'ctx>(
    module: &Module<'ctx>,
    machine: &TargetMachine,
    includes_guarded: bool,
) -> Vec<PointerValue<'ctx>> {
    let context = module.get_context();
    // The x86-64 vector function ABI names an instruction set by a letter: SSE is b, AVX2 is d.
    let instruction_sets = std::cell::LazyCell::new(|| {
        if has_avx2(machine) { &[('b', 128), ('d', 256)][..] } else { &[('b', 128)] }
    });
    let precisions = [(context.f32_type(), 32, "f"), (context.f64_type(), 64, "")];

    let mut declared = Vec::new();
    let newer = if has_newer_functions() { SINCE_2_35 } else { "" };
    for name in IN_EVERY_GLIBC.split(' ').chain(newer.split_whitespace()) {
        let arity = if WITH_TWO_ARGUMENTS.contains(&name) { 2 } else { 1 };
        for (float, bits, suffix) in precisions {
            // Under `-fno-underscoring`, a Fortran procedure may have such a name, but takes addresses.
            let is_ours = |it: &FunctionValue| {
                it.count_basic_blocks() == 0
                    && it.get_type() == float.fn_type(&vec![float.into(); arity], false)
            };
            let names = [format!("llvm.{name}.f{bits}"), format!("{name}{suffix}")];
            for (scalar_name, scalar) in
                names.iter().filter_map(|it| Some((it, module.get_function(it).filter(is_ours)?)))
            {
                let calls = calls_of(scalar, includes_guarded);
                if calls.is_empty() {
                    continue;
                }
                let mut variants = Vec::new();
                for (letter, register_bits) in *instruction_sets {
                    let lanes = register_bits / bits;
                    let shape = format!("N{lanes}{}", "v".repeat(arity));
                    let symbol = format!("_ZGV{letter}{shape}_{name}{suffix}");
                    let vector = float.vec_type(lanes);
                    let signature = vector.fn_type(&vec![vector.into(); arity], false);
                    let function = module
                        .get_function(&symbol)
                        .unwrap_or_else(|| module.add_function(&symbol, signature, None));
                    declared.push(function.as_global_value().as_pointer_value());
                    variants.push(format!("_ZGV_LLVM_{shape}_{scalar_name}({symbol})"));
                }
                let attribute = context
                    .create_string_attribute("vector-function-abi-variant", &variants.join(","));
                // No Fortran intrinsic promises to set `errno`, and the vector functions do not.
                let purity = ["memory", "nounwind", "willreturn"].map(|it| {
                    context.create_enum_attribute(Attribute::get_named_enum_kind_id(it), 0)
                });
                for call in calls {
                    purity
                        .into_iter()
                        .chain([attribute])
                        .for_each(|it| call.add_attribute(AttributeLoc::Function, it));
                }
            }
        }
    }
    declared
}

/// The calls of a function, outside procedures whose arithmetic is strict.
fn calls_of<'ctx>(
    function: FunctionValue<'ctx>,
    includes_guarded: bool,
) -> Vec<CallSiteValue<'ctx>> {
    let uses = std::iter::successors(
        function.as_global_value().as_pointer_value().get_first_use(),
        |it| it.get_next_use(),
    );
    let call = |user: AnyValueEnum<'ctx>| {
        let AnyValueEnum::FloatValue(result) = user else { return None };
        let instruction = result.as_instruction()?;
        let block = instruction.get_parent()?;
        let strict = Attribute::get_named_enum_kind_id("strictfp");
        let is_strict =
            block.get_parent()?.get_enum_attribute(AttributeLoc::Function, strict).is_some();
        let call = CallSiteValue::try_from(instruction)
            .ok()
            .filter(|it| it.get_called_fn_value() == Some(function))?;
        (!is_strict && (includes_guarded || is_whole_loop_body(block))).then_some(call)
    };
    uses.filter_map(|it| call(it.get_user())).collect()
}

/// As the emitter writes a loop with no branch in it: the body goes straight back to the test that leads to it.
fn is_whole_loop_body(block: BasicBlock) -> bool {
    matches!(successors(block)[..], [header] if successors(header).contains(&block))
}

fn successors(block: BasicBlock<'_>) -> Vec<BasicBlock<'_>> {
    let operands =
        block.get_terminator().into_iter().flat_map(|end| end.get_operands().collect::<Vec<_>>());
    operands.filter_map(|it| it?.block()).collect()
}

/// LLVM does not say which features a CPU implies, so this compiles an addition of eight integers
/// and looks at the instruction.
fn has_avx2(machine: &TargetMachine) -> bool {
    let context = Context::create();
    let probe = context.create_module("probe");
    let vector = context.i32_type().vec_type(8);
    let function = probe.add_function("f", vector.fn_type(&[vector.into()], false), None);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(function, ""));
    let argument = function.get_params()[0].into_vector_value();
    let sum = builder.build_int_add(argument, argument, "");
    sum.and_then(|sum| builder.build_return(Some(&sum))).expect("the builder has a position");
    machine
        .write_to_memory_buffer(&probe, FileType::Assembly)
        .is_ok_and(|assembly| String::from_utf8_lossy(assembly.as_slice()).contains("vpaddd\t%ymm"))
}
