//! Random Fortran programs must print what they print when flang builds them at `-O0`.
//! flang ignores their OpenMP directives, so threads must give the serial result.
//!
//! `FIRABI_PROGRAMS` sets how many of each family are tried, and `FIRABI_SEED` the seed of the first.
//! `FIRABI_FC` names another `firabi-fc` to test.

mod arrays;
mod linked;
mod loops;
mod threads;

use std::process::Command;

use crate::tools::firabi_fc;

fn seeds(default_count: usize) -> Vec<u64> {
    let count = std::env::var("FIRABI_PROGRAMS").map_or(default_count, |it| it.parse().unwrap());
    (firabi_signatures::seed()..).take(count).collect()
}

fn compiler_under_test() -> Command {
    match std::env::var_os("FIRABI_FC") {
        Some(path) => Command::new(std::path::absolute(path).unwrap()),
        None => firabi_fc(),
    }
}
