//! The calls that take metadata nodes as they are. inkwell accepts only nodes that it has made
//! itself.
//!
//! Every node here is one that [`parse`] gave for the same context, and is of the kind that its
//! parameter's name says: LLVM casts without checking.

use std::marker::PhantomData;

use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::llvm_sys::prelude::{LLVMDIBuilderRef, LLVMMetadataRef};
use inkwell::llvm_sys::{core, debuginfo};
use inkwell::module::Module;
use inkwell::values::{AsValueRef, BasicValueEnum, FunctionValue, GlobalValue, MetadataValue};

use super::text::ALL_NODES;
use crate::llvm::emit::Emitted;
use crate::llvm::emit::ffi::parse_module;

/// The nodes belong to the context, so they outlive the module that they are read into.
pub fn parse<'ctx>(context: &'ctx Context, text: &str) -> Emitted<Vec<MetadataValue<'ctx>>> {
    let module = parse_module(context, "debug information", text)?;
    Ok(module.get_global_metadata(ALL_NODES))
}

fn raw(node: MetadataValue) -> LLVMMetadataRef {
    // SAFETY: this only unwraps a live node.
    unsafe { core::LLVMValueAsMetadata(node.as_value_ref()) }
}

pub fn set_subprogram<'ctx>(function: FunctionValue<'ctx>, subprogram: MetadataValue<'ctx>) {
    // SAFETY: a live function and a `DISubprogram`.
    unsafe { debuginfo::LLVMSetSubprogram(function.as_value_ref(), raw(subprogram)) }
}

pub fn set_location<'ctx>(builder: &Builder<'ctx>, location: Option<MetadataValue<'ctx>>) {
    let location = location.map_or(std::ptr::null_mut(), raw);
    // SAFETY: a live builder, and a `DILocation` or null for none.
    unsafe { core::LLVMSetCurrentDebugLocation2(builder.as_mut_ptr(), location) }
}

pub fn add_variable<'ctx>(global: GlobalValue<'ctx>, variable_expression: MetadataValue<'ctx>) {
    // SAFETY: a live global variable and a `DIGlobalVariableExpression`.
    unsafe { core::LLVMGlobalAddDebugInfo(global.as_value_ref(), raw(variable_expression)) }
}

#[derive(Clone, Copy)]
pub enum Record {
    /// The operand leads to the variable's memory, for as long as the variable lasts.
    Declare,
    /// The operand leads to the variable's value, from here on.
    Value,
}

/// Says where variables are.
pub struct Recorder<'ctx>(LLVMDIBuilderRef, PhantomData<&'ctx Context>);

impl<'ctx> Recorder<'ctx> {
    /// It must be dropped before `module`.
    pub fn new(module: &Module<'ctx>) -> Self {
        // SAFETY: the module is alive.
        Self(unsafe { debuginfo::LLVMCreateDIBuilder(module.as_mut_ptr()) }, PhantomData)
    }

    pub fn append(
        &self,
        builder: &Builder<'ctx>,
        record: Record,
        operand: BasicValueEnum<'ctx>,
        steps: &[u64],
        variable: MetadataValue<'ctx>,
        location: MetadataValue<'ctx>,
    ) {
        let Some(block) = builder.get_insert_block() else { return };
        let insert = match record {
            Record::Declare => debuginfo::LLVMDIBuilderInsertDeclareRecordAtEnd,
            Record::Value => debuginfo::LLVMDIBuilderInsertDbgValueRecordAtEnd,
        };
        // SAFETY: LLVM only reads the steps. The nodes are a `DILocalVariable` and a `DILocation`.
        unsafe {
            let (start, count) = (steps.as_ptr().cast_mut(), steps.len());
            let steps = debuginfo::LLVMDIBuilderCreateExpression(self.0, start, count);
            let (operand, block) = (operand.as_value_ref(), block.as_mut_ptr());
            insert(self.0, operand, raw(variable), steps, raw(location), block);
        }
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        // SAFETY: it is ours alone, and has made no node that is still to be finished.
        unsafe { debuginfo::LLVMDisposeDIBuilder(self.0) }
    }
}
