//! The passes that replace Fortran-level operations by those that the emitter knows.

mod allocation_bounds;
pub mod allocation_checks;
pub mod assumed_rank;
pub mod bfloat;
pub mod c_descriptors;
pub mod characters;
pub mod closure_entries;
pub mod complex;
pub mod component_sizes;
pub mod control_flow;
pub mod dead_code;
pub mod do_concurrent;
pub mod external_names;
pub mod heap;
pub mod heap_arrays;
pub mod llvm_intrinsics;
pub mod long_chains;
pub mod math;
pub mod overflow_repairs;
pub mod polymorphism;
pub mod procedures;
pub mod quad;
pub mod reclaim_stack;
pub mod repack_arrays;
mod short_fma;
pub mod small_powers;
