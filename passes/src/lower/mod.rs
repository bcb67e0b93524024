//! The passes that replace Fortran-level operations by those that the emitter knows.

pub mod control_flow;
pub mod external_names;
pub mod function_attributes;

/// Marks a `fir.declare` that came from another function, whose promises held for that call only.
pub const INLINED: &str = "firabi.inlined";
