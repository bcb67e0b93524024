//! Makes calls of C functions suit a variadic callee too, on the targets where that moves nothing.
//!
//! Fortran can declare `printf` only with fixed arguments. On x86-64 such a call must still set
//! `%al`, and LLVM does that only if the call's type ends in `...`. The type is changed after the
//! optimiser has run, because it recognises no library function that is called by another type.

use inkwell::attributes::AttributeLoc;
use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::types::{BasicMetadataTypeEnum, BasicType};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, InstructionValue};

use crate::llvm::emit::MAY_BE_VARIADIC;

pub(super) fn make_variadic(module: &Module) -> Result<(), BuilderError> {
    let is_marked = |instruction: InstructionValue<'_>| {
        let Ok(call) = CallSiteValue::try_from(instruction) else { return false };
        // The optimiser may have found the callee's code, or put an intrinsic in its place.
        let is_foreign = || {
            let callee = call.get_called_fn_value();
            callee.is_none_or(|it| it.count_basic_blocks() == 0 && it.get_intrinsic_id() == 0)
        };
        call.get_string_attribute(AttributeLoc::Function, MAY_BE_VARIADIC).is_some() && is_foreign()
    };
    let blocks = module.get_functions().flat_map(|function| function.get_basic_blocks());
    let calls: Vec<_> =
        blocks.flat_map(|block| block.get_instructions()).filter(|&it| is_marked(it)).collect();
    calls.into_iter().try_for_each(|call| retype(module, call))
}

/// LLVM's C interface cannot change the type of a call, so this replaces it.
fn retype<'ctx>(module: &Module<'ctx>, old: InstructionValue<'ctx>) -> Result<(), BuilderError> {
    let mut operands: Vec<BasicValueEnum> =
        old.get_operands().filter_map(|operand| operand?.value()).collect();
    let (Ok(call), Some(callee)) = (CallSiteValue::try_from(old), operands.pop()) else {
        return Ok(());
    };
    let inputs: Vec<BasicMetadataTypeEnum> =
        operands.iter().map(|it| it.get_type().into()).collect();
    let ty = match call.try_as_basic_value().basic() {
        Some(result) => result.get_type().fn_type(&inputs, true),
        None => module.get_context().void_type().fn_type(&inputs, true),
    };
    // The builder takes its source position from the instruction.
    let builder = module.get_context().create_builder();
    builder.position_before(&old);
    let arguments: Vec<BasicMetadataValueEnum> = operands.iter().map(|&it| it.into()).collect();
    let new = builder.build_indirect_call(ty, callee.into_pointer_value(), &arguments, "")?;
    let parameters = (0..call.count_arguments()).map(AttributeLoc::Param);
    for place in parameters.chain([AttributeLoc::Return, AttributeLoc::Function]) {
        call.attributes(place).into_iter().for_each(|it| new.add_attribute(place, it));
    }
    new.remove_string_attribute(AttributeLoc::Function, MAY_BE_VARIADIC);
    new.set_tail_call_kind(call.get_tail_call_kind());
    if let Some(new) = old.get_previous_instruction() {
        old.replace_all_uses_with(&new);
    }
    old.erase_from_basic_block();
    Ok(())
}
