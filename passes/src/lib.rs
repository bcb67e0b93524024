//! The passes that lower FIR, and the pipeline that orders them.
//!
//! Front ends run these through the crate `firabi`.
//!
//! `pipeline/phases.rs` shows the whole order. Passes ask their questions of `analysis/`, write FIR
//! through `build/`, and learn flang's conventions from `flang/`. `docs/architecture.md` describes
//! every folder.

mod alias;
mod analysis;
mod build;
mod checks;
mod context;
mod flang;
mod float;
mod gpu;
mod host_assumptions;
mod inline;
mod layout;
mod lower;
mod openmp;
mod optimize;
mod pipeline;
mod signatures;

#[doc(hidden)]
pub use analysis::{origin, shapes};

pub use context::{
    Call, InlineDialect, InlineDialects, InlinedBlocks, Inlining, PassOptions, Refusal, Remark,
    Remarks, UnknownInlining, VariadicFunctions, Warnings,
};
#[doc(hidden)]
pub use context::{Check, Checks, Fillings, PathMap};
use firabi_ir::key;
pub use flang::descriptors::type_code;
pub use flang::names;
#[doc(hidden)]
pub use flang::runtime;
#[doc(hidden)]
pub use gpu::library::maths_function;
pub use host_assumptions::misjudged_sizes;
pub use inline::{FirInlining, GpuInlining};
#[doc(hidden)]
pub use layout::c_types::c_float;
pub use layout::{LayoutError, Layouts};
#[doc(hidden)]
pub use lower::{gnu_procedures::replaceable_symbols, quad::has_quad};
pub use pipeline::{Pipeline, UnknownPass, pass_names};
#[doc(hidden)]
pub use signatures::{Passed, PassedFor, Passing, variadic_calls_suit_all};

/// Marks the host's global that is to hold the compiled code of the `gpu.module` that it names.
pub const IMAGE_OF: &str = key::IMAGE_OF.as_str();
#[doc(hidden)]
pub const ALIGN: &str = key::ALIGN.as_str();
#[doc(hidden)]
pub const UNIT_STRIDE: &str = key::UNIT_STRIDE.as_str();

/// The attributes that carry alias facts. A list of scopes is an `array<i64>` of their numbers.
pub mod alias_attributes {
    use firabi_ir::key;

    /// On a `fir.dummy_scope`: the alias scopes that start there, which make one domain.
    pub const DECLARED: &str = key::DECLARED_SCOPES.as_str();
    /// On a load or store: the alias scopes that it is in.
    pub const WITHIN: &str = key::WITHIN_SCOPES.as_str();
    /// On a load or store: the alias scopes whose accesses it cannot overlap.
    pub const APART: &str = key::APART_FROM_SCOPES.as_str();
}
