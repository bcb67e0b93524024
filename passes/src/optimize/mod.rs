//! The passes that only make programs faster. None changes a result.
//!
//! `runtime/` replaces calls of flang's runtime, and `code/` is what it writes their replacements in.

pub mod code;
pub mod roundings;
pub mod runtime;
pub mod small_temporaries;
pub mod string_loops;
pub mod unit_stride;
