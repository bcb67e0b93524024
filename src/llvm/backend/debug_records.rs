//! Reads and adds LLVM's debug records, for which inkwell has no interface.

use std::marker::PhantomData;

use inkwell::llvm_sys::prelude::{LLVMDIBuilderRef, LLVMMetadataRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMDbgRecordKind, LLVMTypeKind, LLVMValueKind, core, debuginfo};
use inkwell::module::Module;
use inkwell::values::{AsValueRef, BasicValueEnum, InstructionValue, MetadataValue, PointerValue};

/// A metadata node of any kind, and the constant that it wraps. The constant is null if there is
/// none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node<'ctx>(LLVMMetadataRef, LLVMValueRef, PhantomData<&'ctx ()>);

impl<'ctx> Node<'ctx> {
    fn new(raw: LLVMMetadataRef) -> Self {
        Self(raw, std::ptr::null_mut(), PhantomData)
    }

    pub fn number(self) -> Option<u64> {
        // SAFETY: the cast takes a live value or null, and gives null for any but an integer.
        unsafe {
            let number = core::LLVMIsAConstantInt(self.1);
            (!number.is_null()).then(|| core::LLVMConstIntGetZExtValue(number))
        }
    }

    pub fn pointer(self) -> Option<PointerValue<'ctx>> {
        word(self.1)?.try_into().ok()
    }
}

/// `value` must be live or null. Returns `None` unless it is a pointer or an integer, and not
/// `undef`.
fn word<'ctx>(value: LLVMValueRef) -> Option<BasicValueEnum<'ctx>> {
    use LLVMTypeKind::{LLVMIntegerTypeKind, LLVMPointerTypeKind};
    // SAFETY: each call follows the tests that it needs.
    unsafe {
        let is_defined = !value.is_null() && core::LLVMIsUndef(value) == 0;
        let kind = is_defined.then(|| core::LLVMGetTypeKind(core::LLVMTypeOf(value)))?;
        matches!(kind, LLVMPointerTypeKind | LLVMIntegerTypeKind)
            .then(|| BasicValueEnum::new(value))
    }
}

/// The operands of a tuple, except those that are null.
pub(super) fn operands(tuple: MetadataValue<'_>) -> Vec<Node<'_>> {
    // SAFETY: the tuple is live, and LLVM writes as many operands as it has counted.
    unsafe {
        let count = core::LLVMGetMDNodeNumOperands(tuple.as_value_ref());
        let mut values = vec![std::ptr::null_mut(); count as usize];
        core::LLVMGetMDNodeOperands(tuple.as_value_ref(), values.as_mut_ptr());
        let node = |value| match core::LLVMGetValueKind(value) {
            LLVMValueKind::LLVMMetadataAsValueValueKind => {
                Node::new(core::LLVMValueAsMetadata(value))
            }
            _ => Node(core::LLVMValueAsMetadata(value), value, PhantomData),
        };
        values.into_iter().filter(|value| !value.is_null()).map(node).collect()
    }
}

/// A `#dbg_value` record.
pub(super) struct Sighting<'ctx> {
    pub variable: Node<'ctx>,
    pub location: Node<'ctx>,
    /// The inlined call that it is in.
    pub call: Node<'ctx>,
    /// `None` unless the variable's value is this pointer or integer itself, with an empty
    /// expression.
    pub value: Option<BasicValueEnum<'ctx>>,
}

pub(super) struct Declarer<'ctx> {
    builder: LLVMDIBuilderRef,
    no_steps: Node<'ctx>,
}

impl<'ctx> Declarer<'ctx> {
    /// It must be dropped before `module`.
    pub fn new(module: &Module<'ctx>) -> Self {
        // SAFETY: the module is alive, and an empty expression reads no steps.
        unsafe {
            let builder = debuginfo::LLVMCreateDIBuilder(module.as_mut_ptr());
            let empty = debuginfo::LLVMDIBuilderCreateExpression(builder, std::ptr::null_mut(), 0);
            Self { builder, no_steps: Node::new(empty) }
        }
    }

    /// The `#dbg_value` records that come just before an instruction.
    pub fn sightings(&self, instruction: InstructionValue<'ctx>) -> Vec<Sighting<'ctx>> {
        let mut found = Vec::new();
        // SAFETY: the instruction is live, and only a variable's record is asked for its parts. One
        // with no steps has exactly one operand.
        unsafe {
            let mut record = core::LLVMGetFirstDbgRecord(instruction.as_value_ref());
            while !record.is_null() {
                if matches!(
                    core::LLVMDbgRecordGetKind(record),
                    LLVMDbgRecordKind::LLVMDbgRecordValue
                ) {
                    let location = core::LLVMDbgRecordGetDebugLoc(record);
                    let is_plain =
                        core::LLVMDbgVariableRecordGetExpression(record) == self.no_steps.0;
                    let value = is_plain.then(|| core::LLVMDbgVariableRecordGetValue(record, 0));
                    found.push(Sighting {
                        variable: Node::new(core::LLVMDbgVariableRecordGetVariable(record)),
                        location: Node::new(location),
                        call: Node::new(debuginfo::LLVMDILocationGetInlinedAt(location)),
                        value: value.and_then(word),
                    });
                }
                record = core::LLVMGetNextDbgRecord(record);
            }
        }
        found
    }

    /// The nodes must be a `DILocalVariable`, a `DIExpression` and a `DILocation`.
    pub fn declare(
        &self,
        slot: PointerValue<'ctx>,
        variable: Node<'ctx>,
        steps: Node<'ctx>,
        location: Node<'ctx>,
        before: InstructionValue<'ctx>,
    ) {
        let (slot, before) = (slot.as_value_ref(), before.as_value_ref());
        // SAFETY: all are live, and the caller has kept to the kinds of node.
        unsafe {
            debuginfo::LLVMDIBuilderInsertDeclareRecordBefore(
                self.builder,
                slot,
                variable.0,
                steps.0,
                location.0,
                before,
            );
        }
    }
}

impl Drop for Declarer<'_> {
    fn drop(&mut self) {
        // SAFETY: it is ours alone, and has made no node that is still to be finished.
        unsafe { debuginfo::LLVMDisposeDIBuilder(self.builder) }
    }
}
