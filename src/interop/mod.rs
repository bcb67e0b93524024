//! `firabi explain` and `firabi check`, which look at procedures from the outside.
//!
//! Both read FIR, and ask the planner of `target-rewrite` how each value travels.

mod calls;
pub(crate) mod check;
pub(crate) mod explain;
mod fortran;
mod procedure;
mod spelling;
mod symbols;
mod unit;

use firabi_abi::Target;
pub(crate) use fortran::FrontEndFlags;

use crate::command::Failure;

fn parse_target(triple: &str) -> Result<Target, Failure> {
    triple.parse().map_err(|error: firabi_abi::Error| Failure::message(error.to_string()))
}
