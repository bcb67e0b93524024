//! The passes that lower FIR, and the pipeline that orders them.
//!
//! Front ends run these through the crate `firabi`.
//!
//! `pipeline.rs` shows the whole order. `lower/` turns Fortran-level operations into the few that
//! the emitter knows, `signatures/` decides how values travel, `inline/`, `alias/` and `optimize/` optimise,
//! `float/` decides where arithmetic is strict, `gpu/` parts host and device code, and
//! `support/` is what they share.

mod alias;
mod analysis;
mod flang;
mod float;
mod gpu;
mod host_assumptions;
mod inline;
mod lower;
mod optimize;
mod pipeline;
mod signatures;
mod support;

pub use alias::attributes as alias_attributes;
#[doc(hidden)]
pub use analysis::{origin, shapes};
pub use flang::names;
#[doc(hidden)]
pub use float::attributes as float_attributes;
pub use gpu::IMAGE_OF;
pub use host_assumptions::misjudged_sizes;
pub use inline::{
    Call, FirInlining, GpuInlining, InlineDialect, InlineDialects, InlinedBlocks, Inlining,
    Refusal, Remark, Remarks, UnknownInlining,
};
pub use pipeline::{PassOptions, Pipeline, UnknownPass, pass_names};
#[doc(hidden)]
pub use signatures::{Passed, PassedFor, Passing};
#[doc(hidden)]
pub use support::c_types::c_float;
pub use support::layouts::{LayoutError, Layouts};
pub use support::type_codes::type_code;
#[doc(hidden)]
pub use support::{ALIGN, INLINED_STACK, KEEPS_TYPE, OWN_STORAGE, UNIT_STRIDE};
