//! Compiles and runs each program in `tests/openmp/`.
//!
//! `NAME.f90` must print `NAME.expected` on any number of threads. A line `! environment: ...` sets
//! variables for the run.

use std::path::PathBuf;
use std::process::Command;

use rstest::rstest;

use crate::programs::assert_passes_leave_valid_fir;
use crate::tools::{firabi_fc, llvm_tool, succeed, succeed_on};

#[rstest]
fn prints_expected(
    #[base_dir = "tests/openmp"]
    #[files("*.f90")]
    source: PathBuf,
    #[values("-O0", "-O2")] level: &str,
) {
    let (folder, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(&source).unwrap());
    succeed(firabi_fc().current_dir(&folder).args(["-fopenmp", level]).arg(&source));
    let expected = std::fs::read_to_string(source.with_extension("expected")).unwrap();
    for threads in [1, 2, 5] {
        let settings = text.lines().filter_map(|line| line.strip_prefix("! environment:"));
        let mut run = Command::new("timeout");
        run.args(["100", "env", &format!("OMP_NUM_THREADS={threads}")]);
        run.args(settings.flat_map(str::split_whitespace)).arg("./a.out").current_dir(&folder);
        assert_eq!(succeed(&mut run), expected, "on {threads} threads");
    }
}

/// flang prints each operation in its own syntax, and firabi in the generic one.
#[rstest]
fn both_syntaxes_and_every_pass_give_valid_fir(
    #[base_dir = "tests/openmp"]
    #[files("*.f90")]
    source: PathBuf,
) {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["-fopenmp", "-O2", "-c", "-save-temps"];
    succeed(firabi_fc().current_dir(&folder).args(flags).arg(&source));
    let fir = folder.path().join(source.with_extension("fir").file_name().unwrap());
    let ours = firabi_ir::print(&firabi_ir::parse(&std::fs::read(fir).unwrap()).unwrap());
    let custom = succeed_on(&mut llvm_tool("fir-opt"), &ours);
    assert!(custom.contains(" omp.terminator\n"));
    assert_passes_leave_valid_fir(&custom);
}
