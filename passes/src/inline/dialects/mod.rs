//! The inlining rules of the dialects that we know.

mod byval;
mod fir;
mod gpu;
mod legality;
mod stack;

use firabi_ir::OpKind;

use crate::context::{InlineDialect, InlineDialects};
pub use fir::FirInlining;
pub use gpu::GpuInlining;

/// The rules for the dialect of an operation.
pub fn rules_for(kind: OpKind, chosen: &InlineDialects) -> &dyn InlineDialect {
    let dialect = kind.name().split('.').next().unwrap_or_default();
    chosen.get(dialect).unwrap_or(if dialect == "gpu" { &GpuInlining } else { &FirInlining })
}
