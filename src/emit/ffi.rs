//! The few things that inkwell has no safe way to do.

use inkwell::context::Context;
use inkwell::llvm_sys::{core, debuginfo};
use inkwell::values::{AsValueRef, FunctionValue, GlobalValue, MetadataValue};

/// Redirects the uses of `old`, which the caller must not touch again, and deletes it.
pub fn replace_global<'ctx>(old: GlobalValue<'ctx>, new: GlobalValue<'ctx>) {
    old.as_pointer_value().replace_all_uses_with(new.as_pointer_value());
    // SAFETY: it has no uses left, and the caller drops its handle.
    unsafe { old.delete() }
}

/// Deletes a function that nothing refers to, and that the caller must not touch again.
pub fn delete_function(function: FunctionValue) {
    // SAFETY: the caller has made no reference to it, and drops its handle.
    unsafe { function.delete() }
}

/// A node that is distinct from every other because its first operand is itself.
pub fn self_referential_node<'ctx>(
    context: &'ctx Context,
    operands: &[MetadataValue<'ctx>],
) -> MetadataValue<'ctx> {
    // SAFETY: all nodes belong to `context`. The temporary is consumed by its replacement.
    unsafe {
        let temporary = debuginfo::LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
        let mut all = vec![temporary];
        all.extend(
            operands.iter().map(|operand| core::LLVMValueAsMetadata(operand.as_value_ref())),
        );
        let node = core::LLVMMDNodeInContext2(context.raw(), all.as_mut_ptr(), all.len());
        debuginfo::LLVMMetadataReplaceAllUsesWith(temporary, node);
        MetadataValue::new(core::LLVMMetadataAsValue(context.raw(), node))
    }
}

/// `getelementptr`, which inkwell calls unsafe because the program built may misuse it.
pub fn element_address<'ctx>(
    builder: &inkwell::builder::Builder<'ctx>,
    element: inkwell::types::BasicTypeEnum<'ctx>,
    base: inkwell::values::PointerValue<'ctx>,
    index: inkwell::values::IntValue<'ctx>,
    is_in_bounds: bool,
) -> Result<inkwell::values::PointerValue<'ctx>, inkwell::builder::BuilderError> {
    // SAFETY: one integer index is valid for any sized element type.
    unsafe {
        match is_in_bounds {
            true => builder.build_in_bounds_gep(element, base, &[index], ""),
            false => builder.build_gep(element, base, &[index], ""),
        }
    }
}
