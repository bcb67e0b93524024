//! How long the compilers take, on generated sources.

use std::io;
use std::path::Path;

use crate::compilers::{COMPILERS, FIRABI, FLANG, command};
use crate::inputs;
use crate::measure::{self, best_of};
use crate::table::{Filter, Table};

const HEADING: &str = "Compile time";

enum Work<'a> {
    /// Only the stages after the front end, on FIR that flang has printed beforehand.
    FirToLlvmIr,
    /// The whole compiler, with these flags.
    Source(&'static [&'static str]),
    /// The same for a source that flang never finishes.
    WithoutFlang(&'static [&'static str]),
    /// Compiles a source that uses this module to an object at `-O0`.
    UserOf(&'a str),
}

pub fn run(filter: &Filter) -> io::Result<()> {
    let (numeric, derived) = (inputs::numeric(300), inputs::derived_types(30));
    let (users, one_line) = (inputs::type_users(30), inputs::one_line());
    let (few_tangled, many_tangled) = (inputs::tangled_types(7), inputs::tangled_types(24));
    let cases = [
        ("FIR to LLVM IR, numeric", &numeric, Work::FirToLlvmIr),
        ("FIR to LLVM IR, derived types", &derived, Work::FirToLlvmIr),
        ("Object at -O0, numeric", &numeric, Work::Source(&["-c", "-O0"])),
        ("Object at -O2, numeric", &numeric, Work::Source(&["-c", "-O2"])),
        ("Object at -O0, derived types", &derived, Work::Source(&["-c", "-O0"])),
        ("Object at -O0, another module's types", &users, Work::UserOf(&derived)),
        ("Program of 7 tangled types", &few_tangled, Work::Source(&[])),
        (
            "Object at -O2 -g, 24 tangled types",
            &many_tangled,
            Work::WithoutFlang(&["-c", "-O2", "-g"]),
        ),
        ("Object of one line", &one_line, Work::Source(&["-c"])),
        ("Program of one line", &one_line, Work::Source(&[])),
    ];
    let mut table = Table::of_ratios(HEADING);
    for (name, source, work) in cases.into_iter().filter(|case| filter.wants(HEADING, case.0)) {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        std::fs::write(folder.join("in.f90"), source)?;
        match work {
            Work::FirToLlvmIr => {
                let name = format!("{name}, {:.1} MB", write_fir(folder, "-O0")?);
                let commands = [
                    command(FIRABI, &["compile", "in.fir", "--emit", "llvm-ir", "-o", "out"]),
                    command(FLANG, &["-fc1", "-emit-llvm", "-x", "fir", "in.fir", "-o", "out"]),
                ];
                table.compare(&name, &best_of(&commands, folder)?);
            }
            Work::UserOf(module) => {
                std::fs::write(folder.join("module.f90"), module)?;
                // flang's and gfortran's module files have the same name, so each compiler gets a
                // folder.
                let commands = COMPILERS.iter().map(|compiler| {
                    let (own, with) = (compiler.name, |flag| format!("{flag}{}", compiler.name));
                    std::fs::create_dir(folder.join(own))?;
                    let write = ["-fsyntax-only", &with("-J"), "module.f90"];
                    measure::run(&compiler.command(&write), folder)?;
                    Ok(compiler.command(&["-c", &with("-I"), "in.f90", "-o", "out"]))
                });
                table.compare(name, &best_of(&commands.collect::<io::Result<Vec<_>>>()?, folder)?);
            }
            Work::WithoutFlang(flags) => {
                let arguments = [flags, &["in.f90", "-o", "out"]].concat();
                let commands = [0, 2].map(|at| COMPILERS[at].command(&arguments));
                let costs = best_of(&commands, folder)?;
                table.compare_some(name, costs[0], &[None, Some(costs[1])]);
            }
            Work::Source(flags) => {
                let arguments = [flags, &["in.f90", "-o", "out"]].concat();
                let commands = COMPILERS.map(|compiler| compiler.command(&arguments));
                table.compare(name, &best_of(&commands, folder)?);
            }
        }
    }
    Ok(())
}

/// Compiles `in.f90` to `in.fir`, and returns the FIR's size in megabytes.
pub fn write_fir(folder: &Path, level: &str) -> io::Result<f64> {
    measure::run(&command(FLANG, &["-fc1", "-emit-fir", level, "in.f90", "-o", "in.fir"]), folder)?;
    Ok(folder.join("in.fir").metadata()?.len() as f64 / 1e6)
}
