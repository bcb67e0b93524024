//! `firabi explain` and `firabi check`, which examine the interfaces of procedures.
//!
//! Both read FIR, and ask the planner of `target-rewrite` how each value is passed.

pub(super) mod calls;
pub(super) mod fortran;
pub(super) mod procedure;
pub(super) mod spelling;
pub(super) mod symbols;
pub(super) mod unit;

use firabi_abi::Target;
pub(crate) use fortran::FrontEndFlags;

use crate::process::Failure;

pub(super) fn parse_target(triple: &str) -> Result<Target, Failure> {
    triple.parse().map_err(|error: firabi_abi::Error| Failure::message(error.to_string()))
}
