//! firabi for front ends in C, C++ and Python. `include/firabi.h` is generated from `exports/`.
//!
//! C never holds a pointer to an object of ours, only a number that `table.rs` looks up, so no
//! handle can lead to undefined behaviour. `boundary.rs` reads C's pointers and stops panics, and
//! `workers.rs` keeps the compiler and LLVM off the caller's stack.

mod boundary;
mod exports;
mod failure;
mod table;
mod tree;
mod workers;
