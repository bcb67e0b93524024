//! The tests that run the `firabi` and `firabi-fc` commands, in one binary to save link time.

mod checks;
mod fixtures;
mod gpu;
mod inline;
mod interop;
mod library;
mod limits;
mod mutants;
mod openmp;
mod phases;
mod programs;
mod random_programs;
#[path = "../release_1/mod.rs"]
mod release_1;
mod runtime_table;
mod structure;
mod targets;
mod tools;
