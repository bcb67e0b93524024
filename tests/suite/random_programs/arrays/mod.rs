//! Programs in one file, made of array, character and derived-type expressions.
//!
//! Each is a module of two procedures, and several share an executable, since linking costs more than
//! compiling one.

mod expressions;
mod statements;

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use rayon::prelude::*;

use super::compiler_under_test;
use crate::tools::{output, succeed};

/// The template of every program. Its comments describe the variables.
const FRAME: &str = include_str!("frame.f90");
const SHARED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/random_programs/arrays/shared.f90");
const PROCEDURES: usize = 2;
const STATEMENTS: usize = 4;
const PROGRAMS_IN_A_FILE: usize = 16;
const BUILDS: [&[&str]; 4] =
    [&["-O0"], &["-O2"], &["-O2", "-Xfirabi", "--inline=all"], &["-O2", "-fcheck=everything"]];

/// Writes code whose result the standard defines: no overflow, no subscript out of bounds, no
/// undefined variable, no function with a side effect, and no aliasing of a dummy argument.
struct Writer {
    rng: Rng,
    /// The procedure being written, which may call those before it.
    procedure: usize,
    /// How many loops and other constructs are open.
    loops: usize,
    nesting: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.usize(..bound)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }
}

/// The text between `! begin NAME` and `! end NAME` in the frame.
fn part(name: &str) -> &'static str {
    let (_, rest) = FRAME.split_once(&format!("! begin {name}\n")).unwrap();
    rest.split_once(&format!("! end {name}\n")).unwrap().0
}

fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), procedure: 0, loops: 0, nesting: 0 };
    let mut procedures = String::new();
    for procedure in 0..PROCEDURES {
        writer.procedure = procedure;
        procedures += &(part("procedure").replace("NUMBER", &procedure.to_string()))
            .replace("STATEMENTS", &writer.body(STATEMENTS));
    }
    part("program").replace("SEED", &seed.to_string()).replace("PROCEDURES", &procedures)
}

fn source(seeds: &[u64]) -> String {
    let mut text = part("functions").to_owned();
    text.extend(seeds.iter().map(|&seed| program(seed)));
    let calls = seeds.iter().map(|seed| {
        format!(
            "block\nuse program_{seed}\ncall drive(step_{}, '{seed}')\nend block\n",
            PROCEDURES - 1
        )
    });
    text + &calls.collect::<String>() + "end\n"
}

fn printed_by(mut compiler: Command, flags: &[&str], folder: &Path) -> Result<String, String> {
    let built = output(
        compiler.current_dir(folder).args(flags).args(["-w", "a.f90", "shared.o", "-o", "a"]),
    );
    let ran =
        if built.status.success() { output(&mut Command::new(folder.join("a"))) } else { built };
    match ran.status.success() {
        true => Ok(String::from_utf8_lossy(&ran.stdout).into_owned()),
        false => {
            Err(format!("{compiler:?}: {}\n{}", ran.status, String::from_utf8_lossy(&ran.stderr)))
        }
    }
}

fn compare(seeds: &[u64], folder: &Path) -> Result<(), String> {
    fs::write(folder.join("a.f90"), source(seeds)).unwrap();
    succeed(Command::new("flang-22").current_dir(folder).args(["-c", SHARED]));
    // Use `-O0`, because flang's optimiser has its own bugs with dummy arguments.
    let expected = printed_by(Command::new("flang-22"), &["-O0"], folder)?;
    assert_eq!(expected.lines().count(), seeds.len());
    BUILDS.iter().try_for_each(|flags| {
        let printed = printed_by(compiler_under_test(), flags, folder)?;
        match printed == expected {
            true => Ok(()),
            false => {
                let first = printed.lines().zip(expected.lines()).find(|pair| pair.0 != pair.1);
                Err(format!("with {flags:?}, our seed and digest and flang's are {first:?}"))
            }
        }
    })
}

#[test]
fn programs_in_one_file_agree_with_flang() {
    let seeds = super::seeds(PROGRAMS_IN_A_FILE);
    let failures: Vec<_> = (seeds.par_chunks(PROGRAMS_IN_A_FILE))
        .filter_map(|seeds| {
            let folder = tempfile::tempdir().unwrap();
            let failure = compare(seeds, folder.path()).err()?;
            Some(format!("{}: {failure}", folder.keep().join("a.f90").display()))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
