//! The two instructions of device code that inkwell cannot build.

use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::llvm_sys::core;
use inkwell::values::{AsValueRef, BasicValueEnum, PointerValue};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

/// A fence among the threads of one named scope.
pub fn fence(context: &Context, builder: &Builder, ordering: AtomicOrdering, scope: &str) {
    // SAFETY: the builder is positioned in a block of `context`, and the name comes with its length.
    unsafe {
        let scope = core::LLVMGetSyncScopeID(context.raw(), scope.as_ptr().cast(), scope.len());
        core::LLVMBuildFenceSyncScope(builder.as_mut_ptr(), ordering.into(), scope, c"".as_ptr());
    }
}

/// `atomicrmw`, of reals too.
pub fn atomic_update<'ctx>(
    builder: &Builder<'ctx>,
    update: AtomicRMWBinOp,
    address: PointerValue<'ctx>,
    value: BasicValueEnum<'ctx>,
    ordering: AtomicOrdering,
) -> BasicValueEnum<'ctx> {
    // SAFETY: the builder is positioned, and FIR's verifier has matched the update with the value's
    // type, which is also the result's.
    unsafe {
        BasicValueEnum::new(core::LLVMBuildAtomicRMW(
            builder.as_mut_ptr(),
            update.into(),
            address.as_value_ref(),
            value.as_value_ref(),
            ordering.into(),
            0,
        ))
    }
}
