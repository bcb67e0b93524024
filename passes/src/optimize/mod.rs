//! The passes that only make programs faster. None changes a result.
//!
//! `runtime/` replaces calls of flang's runtime.
pub mod concurrent_order;
pub mod constant_arguments;
pub mod extrema;
pub mod guarded_maths;
pub mod loop_nests;
pub mod roundings;
pub mod runtime;
pub mod small_temporaries;
pub mod stack_arrays;
pub mod string_loops;
pub mod sum_chains;
pub mod temporaries;
pub mod unit_stride;
pub mod wide_vectors;
pub mod wrapped_loops;
