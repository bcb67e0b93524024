//! The whole compiler on other targets, against their C compilers.
//!
//! `FIRABI_SEED` and `FIRABI_SIGNATURES` choose the random signatures, and `FIRABI_TARGET` keeps
//! only the targets whose triple contains it.

mod c;
mod calls;
mod commands;
mod declarations;
pub mod fir;
mod flang;
mod fortran;
mod image;
mod locations;
mod mir;
mod planned;
mod platform;
mod programs;
mod variadic;
