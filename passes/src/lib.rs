//! The passes that lower FIR, and the pipeline that orders them.
//!
//! `pipeline.rs` shows the whole order. `lower/` turns Fortran-level operations into the few that
//! the emitter knows, `signatures/` decides how values travel, and `support/` is what they share.

mod lower;
mod pipeline;
mod signatures;
mod support;

pub use pipeline::{PassOptions, Pipeline, UnknownPass, pass_names};
pub use support::layouts::{LayoutError, Layouts};
pub use support::names;
pub use support::type_codes::type_code;
