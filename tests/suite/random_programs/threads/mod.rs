//! Programs with nested OpenMP constructs and no races, which print the same without OpenMP.
//!
//! Each is a module, and several share an executable, which prints each one's seed and a digest of
//! its results. Races are ruled out by handing each piece of code a [`variables::Scope`].

mod clauses;
mod constructs;
mod variables;

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use rayon::prelude::*;

use super::compiler_under_test;
use crate::tools::output;

const FRAME: &str = include_str!("frame.f90");
/// What the main program passes to each: the variables that are not `threadprivate`.
const ACTUALS: &str = "k, j, l, s, x, z, f, a(2::3), b, r, m(::2, 2:), h, t, d";
const PROGRAMS_IN_A_FILE: usize = 12;
/// Values of `OMP_NUM_THREADS`. A list gives nested regions threads too.
const THREADS: [&str; 3] = ["1", "2,2", "5"];

struct Writer {
    rng: Rng,
    /// The module's finished procedures, and the internal ones of the procedure being written.
    procedures: String,
    internals: String,
    /// How many names have been made.
    names: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.usize(..bound)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// No name is used twice, because the front end mixes up those of BLOCKs in nested tasks.
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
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

fn source(seeds: &[u64]) -> String {
    let (mut text, mut calls) = (part("support").to_owned(), String::new());
    for &seed in seeds {
        let (procedures, internals) = Default::default();
        let mut writer = Writer { rng: Rng::with_seed(seed), procedures, internals, names: 0 };
        calls += &format!(
            "block\nuse program_{seed}\ncall start()\ncall {}({ACTUALS})\n\
             call report('seed {seed}')\nend block\n",
            writer.program()
        );
        text += &(part("program").replace("SEED", &seed.to_string()))
            .replace("PROCEDURES", &writer.procedures);
    }
    text + &part("main").replace("CALLS", &calls)
}

fn build(mut compiler: Command, flags: &[&str], folder: &Path) -> Result<(), String> {
    let built = output(compiler.current_dir(folder).args(flags).args(["-w", "a.F90", "-o", "a"]));
    match built.status.success() {
        true => Ok(()),
        false => Err(format!("{compiler:?}: {}", String::from_utf8_lossy(&built.stderr))),
    }
}

/// What the program prints, followed by its errors if it fails.
fn run(threads: &str, folder: &Path) -> String {
    let mut command = Command::new("timeout");
    command.arg("60").arg(folder.join("a")).env("OMP_NUM_THREADS", threads);
    // There may be more threads than cores, so one that waits must not spin.
    let ran = output(command.env("KMP_BLOCKTIME", "0").env("OMP_WAIT_POLICY", "passive"));
    let printed = String::from_utf8_lossy(&ran.stdout);
    match ran.status.success() {
        true => printed.into_owned(),
        false => format!("{printed}{}\n{}", ran.status, String::from_utf8_lossy(&ran.stderr)),
    }
}

fn compare(seeds: &[u64], folder: &Path) -> Result<(), String> {
    fs::write(folder.join("a.F90"), source(seeds)).unwrap();
    build(Command::new("flang-22"), &["-O0"], folder)?;
    let expected = run("1", folder);
    if expected.lines().filter(|line| line.starts_with(" seed")).count() != seeds.len() {
        return Err(format!("flang's program printed\n{expected}"));
    }
    for level in ["-O0", "-O2"] {
        build(compiler_under_test(), &[level, "-fopenmp"], folder)?;
        for threads in THREADS {
            let printed = run(threads, folder);
            if printed != expected {
                let first = printed.lines().zip(expected.lines()).find(|pair| pair.0 != pair.1);
                return Err(format!(
                    "at {level} on {threads} threads, ours and flang's: {first:?}"
                ));
            }
        }
    }
    Ok(())
}

/// Each failure, with whether it is that flang's front end has refused one program.
fn failures(seeds: &[u64]) -> Vec<(bool, String)> {
    let folder = tempfile::tempdir().unwrap();
    let Err(failure) = compare(seeds, folder.path()) else { return Vec::new() };
    let is_refusal = failure.contains("\"-fopenmp\"")
        && ["Semantic errors in", "front end cannot lower"].iter().any(|it| failure.contains(it));
    match seeds {
        [_, _, ..] if is_refusal => {
            seeds.chunks(seeds.len().div_ceil(2)).flat_map(failures).collect()
        }
        _ if is_refusal => vec![(true, format!("seed {}: {failure}", seeds[0]))],
        _ => vec![(
            false,
            format!("{}, seeds {seeds:?}: {failure}", folder.keep().join("a.F90").display()),
        )],
    }
}

/// The front end refuses some valid nestings of directives, about one program in a hundred.
#[test]
fn programs_with_threads_agree_with_serial_flang() {
    let seeds = super::seeds(PROGRAMS_IN_A_FILE);
    let all: Vec<_> = seeds.par_chunks(PROGRAMS_IN_A_FILE).flat_map(failures).collect();
    let refused = all.iter().filter(|it| it.0).count();
    println!("{} agree, and the front end refuses {refused}", seeds.len() - all.len());
    let messages: Vec<_> = all.iter().map(|it| it.1.as_str()).collect();
    assert!(refused == all.len() && refused <= 1 + seeds.len() / 40, "{}", messages.join("\n"));
}
