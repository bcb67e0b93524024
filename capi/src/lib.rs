//! firabi for front ends in C, C++ and Python. `include/firabi.h` is generated from `exports/`.
//!
//! C code never holds a pointer to a Rust object, only a number that `table.rs` looks up, so a bad
//! handle cannot cause undefined behaviour. `boundary.rs` reads C's pointers and catches panics,
//! and `workers.rs` runs the compiler and LLVM on threads with large stacks.

mod boundary;
mod exports;
mod failure;
mod table;
mod tree;
mod workers;
