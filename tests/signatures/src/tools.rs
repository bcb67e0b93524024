//! Running other programs, for many targets at once.

use std::path::Path;
use std::process::Command;

use firabi_abi::{Arch, FloatKind, KNOWN_TARGETS, KnownTarget, Os, Target};
use rayon::prelude::*;

use crate::{VECTOR_UNITS, VectorUnit};

/// Runs `check` on every known target, and fails with all of their errors.
pub fn for_known_targets(check: impl Fn(&KnownTarget, &Target) -> Result<(), String> + Sync) {
    let label = |known: &KnownTarget| known.triple.into();
    for_each(KNOWN_TARGETS, label, |known| check(known, &known.triple.parse().unwrap()));
}

/// Runs `check` on every vector unit, and fails with all of their errors.
pub fn for_vector_units(check: impl Fn(&VectorUnit) -> Result<(), String> + Sync) {
    for_each(VECTOR_UNITS, |unit| format!("{} {}", unit.triple, unit.flag), check);
}

fn for_each<T: Sync>(
    all: &[T],
    label: fn(&T) -> String,
    check: impl Fn(&T) -> Result<(), String> + Sync,
) {
    let wanted = std::env::var("FIRABI_TARGET").unwrap_or_default();
    let is_known = KNOWN_TARGETS.iter().any(|known| known.triple.contains(&wanted));
    assert!(is_known, "no known target contains {wanted}");
    let complaint = |item: &T| {
        let error = check(item).err()?;
        let lines: Vec<_> = error.lines().take(16).collect();
        Some(format!("== {}\n{}", label(item), lines.join("\n")))
    };
    let chosen = all.par_iter().filter(|item| label(item).contains(&wanted));
    let complaints: Vec<_> = chosen.filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// The command's standard output, or its status and all of its output if it failed.
pub fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        return Ok(stdout.into());
    }
    Err(format!(
        "{program}: {}\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    ))
}

/// clang for a triple as users spell it, so that our normalised triple is checked too.
pub fn clang(triple: &str, target: &Target, directory: &Path) -> Command {
    let mut clang = Command::new("clang-22");
    clang.current_dir(directory).arg(format!("--target={triple}")).args(["-w", "-nogpulib"]);
    if target.arch() == Arch::PowerPc64Le && target.has_float(FloatKind::Quad) {
        // gcc has it by default.
        clang.arg("-mfloat128");
    }
    if target.os() == Os::Aix {
        // Its baseline CPU has vectors, but clang wants to be asked.
        clang.arg("-maltivec");
    }
    clang
}

/// Runs LLVM's code generator with only the settings that [`Target`] provides.
pub fn llc(target: &Target, directory: &Path) -> Command {
    let mut llc = Command::new("llc-22");
    llc.current_dir(directory)
        .arg(format!("-mtriple={}", target.llvm_triple()))
        .arg(format!("-mcpu={}", target.cpu()))
        .arg(format!("-mattr={}", target.features()))
        .arg("-arm-load-store-opt=false") // As `firabi` does, since that pass miscompiles.
        .args(target.abi_name().map(|name| format!("-target-abi={name}")));
    llc
}
