//! Our time and peak memory over flang's, on generated inputs.
//!
//!     cargo bench --bench against-flang [-- WORD...]
//!
//! With words, only the cases whose names contain one of them run.

mod inputs;
mod measure;

use std::error::Error;
use std::path::Path;

use measure::{Cost, best_of, run};

const FIRABI: &str = env!("CARGO_BIN_EXE_firabi");
const FIRABI_FC: &str = env!("CARGO_BIN_EXE_firabi-fc");
const FLANG: &str = "flang-22";

struct Case {
    name: &'static str,
    source: fn() -> String,
    work: Work,
}

enum Work {
    /// Only our own stages, on FIR that flang has printed beforehand.
    FirToLlvmIr,
    /// The whole compiler, with these flags.
    Source(&'static [&'static str]),
}

const CASES: [Case; 6] = [
    Case {
        name: "FIR to LLVM IR, numeric",
        source: || inputs::numeric(300),
        work: Work::FirToLlvmIr,
    },
    Case {
        name: "FIR to LLVM IR, derived types",
        source: || inputs::derived_types(30),
        work: Work::FirToLlvmIr,
    },
    Case {
        name: "object at -O0, numeric",
        source: || inputs::numeric(300),
        work: Work::Source(&["-c", "-O0"]),
    },
    Case {
        name: "object at -O2, numeric",
        source: || inputs::numeric(300),
        work: Work::Source(&["-c", "-O2"]),
    },
    Case {
        name: "object at -O0, derived types",
        source: || inputs::derived_types(30),
        work: Work::Source(&["-c", "-O0"]),
    },
    Case { name: "program of one line", source: inputs::one_line, work: Work::Source(&[]) },
];

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!(
        "{:<32}{:>12}{:>26}{:>26}",
        "", "input", "time, firabi / flang", "memory, firabi / flang"
    );
    for case in CASES {
        if !words.is_empty() && !words.iter().any(|word| case.name.contains(word)) {
            continue;
        }
        let folder = tempfile::tempdir()?;
        let (input, [ours, flangs]) = compare(&case, folder.path())?;
        let time = format!(
            "{:.2} / {:.2} s = {:.2}",
            ours.seconds,
            flangs.seconds,
            ours.seconds / flangs.seconds
        );
        let memory = format!(
            "{:.0} / {:.0} MB = {:.2}",
            ours.megabytes,
            flangs.megabytes,
            ours.megabytes / flangs.megabytes
        );
        println!("{:<32}{input:>12}{time:>26}{memory:>26}", case.name);
    }
    Ok(())
}

/// The size of the input, then our cost and flang's.
fn compare(case: &Case, folder: &Path) -> std::io::Result<(String, [Cost; 2])> {
    let source = (case.source)();
    std::fs::write(folder.join("in.f90"), &source)?;
    match case.work {
        Work::FirToLlvmIr => {
            run(&[FLANG, "-fc1", "-emit-fir", "in.f90", "-o", "in.fir"], folder)?;
            let megabytes = folder.join("in.fir").metadata()?.len() as f64 / 1e6;
            let ours = [FIRABI, "compile", "in.fir", "--emit", "llvm-ir", "-o", "out"];
            let flangs = [FLANG, "-fc1", "-emit-llvm", "-x", "fir", "in.fir", "-o", "out"];
            Ok((format!("{megabytes:.1} MB"), best_of([&ours, &flangs], folder)?))
        }
        Work::Source(flags) => {
            let [ours, flangs] = [FIRABI_FC, FLANG]
                .map(|compiler| [&[compiler, "in.f90", "-o", "out"], flags].concat());
            Ok((format!("{} lines", source.lines().count()), best_of([&ours, &flangs], folder)?))
        }
    }
}
