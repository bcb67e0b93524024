//! The GPU dialect. Its operations are legal to inline wherever they were legal to call.

use firabi_ir::{Attrs, Builder, Op, OpKind, Result, Value};

use super::FirInlining;
use crate::context::{Call, InlineDialect, InlinedBlocks, Refusal};

/// The rules for `gpu`. The body of a `gpu.func` is FIR, so its arguments are treated as FIR's are.
#[derive(Clone, Copy, Debug, Default)]
pub struct GpuInlining;

impl InlineDialect for GpuInlining {
    fn check_region(&self, call: &Call) -> Result<(), Refusal> {
        FirInlining.check_region(call)?;
        let has_attributions = !call.callee.attributions().is_empty();
        Refusal::when(has_attributions, "the callee has workgroup or private memory of its own")
    }

    fn check_op(&self, call: &Call, op: &Op) -> Result<(), Refusal> {
        let is_launch = matches!(op.kind, OpKind::GpuLaunch | OpKind::GpuLaunchFunc);
        Refusal::when(is_launch && call.is_in_launch, "it would put one launch inside another")
    }

    fn handle_argument(
        &self,
        b: &mut Builder,
        call: &Call,
        position: usize,
        value: Value,
        attrs: &Attrs,
    ) -> Value {
        FirInlining.handle_argument(b, call, position, value, attrs)
    }

    fn process_inlined_blocks(&self, call: &Call, blocks: &mut InlinedBlocks) {
        FirInlining.process_inlined_blocks(call, blocks);
    }
}
