//! The back half of a Fortran compiler: from the FIR that flang prints to native code.
pub mod emit;
