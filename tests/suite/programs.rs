//! Compiles and runs each program in `tests/programs/` and `tests/faults/`.
//!
//! `NAME.f90` must print `NAME.expected` within 8 MiB of stack. A line `! flags: ...` adds flags. It
//! is linked with `NAME.c`, built by the C compiler, and `NAME.f`, built by flang, if they exist.

use std::path::{Path, PathBuf};
use std::process::Command;

use firabi_ir::{parse, print, verify};
use firabi_passes::{PassOptions, Pipeline, pass_names};
use rstest::rstest;

use crate::tools::{FLANG_HEADERS, firabi_fc, llvm_tool, output, succeed, succeed_on};

fn own_flags(source: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(source).unwrap();
    let lines = text.lines().filter_map(|line| line.strip_prefix("! flags:"));
    lines.flat_map(str::split_whitespace).map(String::from).collect()
}

/// Returns the compiler's messages.
pub fn assert_prints_expected(source: &Path, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut compile = firabi_fc();
    compile
        .current_dir(&folder)
        .args(flags)
        .args(own_flags(source))
        .arg(source)
        .args(["-o", "program"]);
    for (extension, compiler) in [("c", "cc"), ("f", "flang-22")] {
        let (half, object) = (source.with_extension(extension), format!("{extension}_half.o"));
        if half.exists() {
            let flags = ["-O2", "-c", "-o", &object, "-I", &FLANG_HEADERS];
            succeed(Command::new(compiler).current_dir(&folder).args(flags).arg(half));
            compile.arg(object);
        }
    }
    let compiled = output(&mut compile);
    let messages = String::from_utf8_lossy(&compiled.stderr).into_owned();
    assert!(compiled.status.success(), "{compile:?}: {messages}");
    let limits = ["--stack=8388608", "--cpu=20", "--core=0"];
    let printed =
        succeed(Command::new("prlimit").args(limits).arg("./program").current_dir(&folder));
    assert_eq!(printed, std::fs::read_to_string(source.with_extension("expected")).unwrap());
    messages
}

#[rstest]
fn prints_expected(
    #[base_dir = "tests/programs"]
    #[files("*.f90")]
    source: PathBuf,
    #[values("-O0", "-O2")] level: &str,
) {
    assert_prints_expected(&source, &[level]);
}

/// Each of these programs is of a kind that compilers get wrong at some optimisation level.
#[rstest]
fn fault_is_absent(
    #[base_dir = "tests/faults"]
    #[files("*.f90")]
    source: PathBuf,
    #[values("-O0", "-O1", "-O2", "-O3")] level: &str,
) {
    assert_prints_expected(&source, &[level]);
}

#[rstest]
fn every_pass_leaves_valid_fir(
    #[base_dir = "tests/programs"]
    #[files("*.f90")]
    source: PathBuf,
) {
    let folder = tempfile::tempdir().unwrap();
    let front_end = ["-fc1", "-emit-fir", "-O2", "-o", "-"];
    let fir = succeed(
        Command::new("flang-22")
            .current_dir(&folder)
            .args(front_end)
            .args(own_flags(&source).into_iter().filter(|flag| flag.starts_with("-f")))
            .arg(&source),
    );
    assert_passes_leave_valid_fir(&fir);
}

/// After each pass the module verifies, reads back to the same text, and `fir-opt` accepts it.
pub fn assert_passes_leave_valid_fir(fir: &str) {
    let mut module = parse(fir.as_bytes()).unwrap();
    let mut options = PassOptions::default();
    options.optimize = true;
    let target = firabi_abi::Target::host().unwrap();
    let mut stages = vec![print(&module)];
    for pass in pass_names() {
        Pipeline::named(&[pass])
            .unwrap()
            .run(&mut module, &target, &options, &mut |_, _| {})
            .unwrap();
        verify(&module).unwrap_or_else(|error| panic!("after {pass}: {error}"));
        stages.push(print(&module));
    }
    // A pass that changed only the module's first line, the list of passes run, adds nothing to check.
    stages.dedup_by(|later, earlier| later.lines().skip(1).eq(earlier.lines().skip(1)));
    for printed in &stages {
        assert_eq!(&print(&parse(printed.as_bytes()).unwrap()), printed);
    }
    // MLIR has no place for `teams` in the task that `openmp` makes of a `target`.
    stages.retain(|it| !it.contains("\"omp.teams\"") || it.contains("\"omp.target\""));
    succeed_on(
        llvm_tool("fir-opt").args(["--split-input-file", "-o", "/dev/null"]),
        &stages.join("// -----\n"),
    );
}
