//! Prints a module as Fortran, and its shim as C.

mod fortran;
mod lines;
mod literals;
mod shim;

pub(super) use fortran::fortran;
pub(super) use shim::shim;
