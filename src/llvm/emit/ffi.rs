//! The few things that inkwell has no safe way to do.

use std::ffi::CStr;

use inkwell::context::Context;
use inkwell::llvm_sys::{core, debuginfo, ir_reader};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::values::{AsValueRef, FunctionValue, GlobalValue, MetadataValue};

use super::{Emitted, Failure};

/// Reads LLVM IR. `name` says in an error what the text is.
pub fn parse_module<'ctx>(context: &'ctx Context, name: &str, text: &str) -> Emitted<Module<'ctx>> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), name);
    let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
    // inkwell's own call of the parser never frees the buffer.
    // SAFETY: the context and the buffer are alive, and LLVM gives us a module or else a message to
    // own. It reads text only into a context that keeps names.
    let module = unsafe {
        let discards_names = core::LLVMContextShouldDiscardValueNames(context.raw());
        core::LLVMContextSetDiscardValueNames(context.raw(), 0);
        let text = buffer.as_mut_ptr();
        let status =
            ir_reader::LLVMParseIRInContext2(context.raw(), text, &mut module, &mut message);
        core::LLVMContextSetDiscardValueNames(context.raw(), discards_names);
        if status == 0 {
            Ok(Module::new(module))
        } else {
            let error = CStr::from_ptr(message).to_string_lossy().into_owned();
            core::LLVMDisposeMessage(message);
            Err(error)
        }
    };
    module.map_err(|error| Failure(format!("LLVM cannot read the {error}")))
}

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
