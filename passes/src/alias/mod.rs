//! What LLVM is told about memory that cannot overlap.
//!
//! Fortran's rules for dummy arguments hold within one call. LLVM applies an alias scope to any two
//! accesses that carry it, even in different iterations of a loop, and its inliner makes scopes of
//! `noalias`. So one rule keeps the facts true: **no scope starts twice in one call of the function
//! that holds it**. `docs/aliasing.md` has the whole argument.
//!
//! `selection.rs` chooses the functions that get facts, `scopes.rs` and `parameters.rs` state them, and
//! `boundaries.rs` enforces the rule last of all.

pub mod boundaries;
pub mod hosts;
pub mod parameters;
pub mod scopes;
pub mod selection;

pub use scopes::{describe_call, forget_scopes, renew_scopes};
pub use selection::gains_from_facts;
