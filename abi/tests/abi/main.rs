//! The tests of `firabi-abi`, in one binary to save link time.
//!
//! `FIRABI_SEED` and `FIRABI_SIGNATURES` choose the random signatures, and `FIRABI_TARGET` keeps
//! only the targets whose triple contains it.

mod clang;
mod layout;
mod rules;
mod targets;
