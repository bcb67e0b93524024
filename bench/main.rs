//! Measures firabi's time and peak memory relative to flang's and gfortran's, in the same run.
//!
//!     cargo bench --bench against-flang [-- WORD...]
//!
//! With words, only the cases whose names or headings contain one of them run.

mod checks;
mod compile_time;
mod compilers;
mod growth;
mod inputs;
mod measure;
mod run_time;
mod table;
mod threads;

use table::Filter;

fn main() -> std::io::Result<()> {
    // Cargo adds `--bench`.
    let filter = Filter::new(std::env::args().skip(1).filter(|word| !word.starts_with("--")));
    let gfortran = compilers::COMPILERS[2].program;
    println!("gfortran is {gfortran}, version {}", compilers::version(gfortran));
    compile_time::run(&filter)?;
    growth::run(&filter)?;
    run_time::run(&filter)?;
    threads::run(&filter)?;
    checks::run(&filter)
}
