//! Real FIR with one mutation must be compiled or refused, with no crash, hang or runaway memory.
//!
//! `FIRABI_MUTANTS` sets how many are tried, and `FIRABI_SEED` the seed of the first.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use firabi_fuzz::{check_parser, check_pipeline, mutate_structure, mutate_text, seeds};
use firabi_signatures::seed;
use rayon::prelude::*;

use crate::tools::{capped_firabi, output, succeed};

const PROGRAMS: [&str; 6] = [
    "sections",
    "polymorphism",
    "character_kinds",
    "do_concurrent",
    "indirect_record",
    "assumed_rank",
];

fn real_fir(folder: &Path) -> Vec<String> {
    let of_program = |name: &&str| {
        let source = format!("{}/tests/programs/{name}.f90", env!("CARGO_MANIFEST_DIR"));
        let front_end = ["-fc1", "-emit-fir", "-O2", "-o", "-", &source];
        succeed(Command::new("flang-22").current_dir(folder).args(front_end))
    };
    PROGRAMS.par_iter().map(of_program).collect()
}

fn mutant_seeds() -> Vec<u64> {
    let count = std::env::var("FIRABI_MUTANTS").map_or(150, |it| it.parse().unwrap());
    (seed()..).take(count).collect()
}

#[test]
fn a_mutant_is_compiled_or_refused_with_a_position() {
    let folder = tempfile::tempdir().unwrap();
    let originals = real_fir(folder.path());
    let is_compiled = |seed: u64| {
        let random = &mut Rng::with_seed(seed);
        let path = folder.path().join(format!("{seed}.fir"));
        fs::write(&path, mutate_text(random.choice(&originals).unwrap().as_bytes(), random))
            .unwrap();
        let level = if random.bool() { "-O2" } else { "-O0" };
        let flags =
            ["compile", level, "--emit", "obj", "-o", "/dev/null", "--message-format", "json"];
        let result = output(capped_firabi(10, 4096).args(flags).arg(&path));
        let message = String::from_utf8_lossy(&result.stderr);
        // A target or a processor that does not exist is named, and has no position.
        let is_located = message.contains(r#""column":"#) || !message.contains(r#""file":"#);
        let status = result.status;
        assert!(
            status.success() || status.code() == Some(1) && is_located,
            "seed {seed}: {status}\n{message}"
        );
        fs::remove_file(path).unwrap();
        status.success()
    };
    let (compiled, refused): (Vec<_>, Vec<_>) =
        mutant_seeds().into_par_iter().partition(|&seed| is_compiled(seed));
    println!("{} compiled, {} refused", compiled.len(), refused.len());
    assert!(!compiled.is_empty() && !refused.is_empty());
}

/// A short run of the fuzz targets, without coverage guidance.
#[test]
fn what_the_verifier_accepts_is_handled() {
    let folder = tempfile::tempdir().unwrap();
    let originals: Vec<_> =
        real_fir(folder.path()).iter().flat_map(|fir| seeds(fir.as_bytes())).collect();
    let tried = mutant_seeds().into_par_iter().filter_map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let mutant = mutate_structure(random.choice(&originals)?.as_bytes(), random)?;
        check_parser(&mutant);
        check_pipeline(&mutant);
        Some(())
    });
    assert!(tried.count() > mutant_seeds().len() / 2);
}
