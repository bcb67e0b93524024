//! Runs CUDA Fortran programs on the stand-in for the driver. `scripts/check-gpu` runs the same ones on
//! a GPU.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::rstest;

use super::stand_in::run;
use super::{assemble_embedded, source};
use crate::tools::{firabi_fc, output, succeed};

fn build(folder: &Path, paths: &[&str], flags: &[&str]) {
    let sources = paths.iter().map(|path| source(path));
    let usual = ["-Xfirabi", "--verify-each", "-o", "program"];
    succeed(firabi_fc().current_dir(folder).args(flags).args(usual).args(sources));
}

/// Each program checks its own results, unless a file has its output.
#[rstest]
#[case(&["tests/gpu/programs/allocatables.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/arrays.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/contexts.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/cudafor.cuf"], &["-O2", "-g"])]
#[case(&["tests/gpu/programs/host_accesses.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/kernel_loops.cuf"], &["-O2", "-fcheck=all"])]
#[case(&["tests/gpu/programs/limits.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/printing.cuf"], &["-O2"])]
#[case(&["tests/gpu/programs/warps.cuf"], &["-O2"])]
#[case(&["tests/gpu/transfers.cuf"], &["-O2"])]
#[case(&["tests/gpu/region.fir"], &["-O2"])]
#[case(&["tests/gpu/kernels.cuf", "tests/gpu/launcher.cuf"], &["-O2"])]
fn a_program_computes_the_right_values(#[case] paths: &[&str], #[case] flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), paths, flags);
    let printed = succeed(&mut run(folder.path(), "program"));
    if let Ok(expected) = fs::read_to_string(source(paths[0]).with_extension("expected")) {
        assert_eq!(printed, expected);
    }
}

/// This covers `-O0`, the maths library, the failures of launches and the timed example.
#[test]
#[ignore = "needs NVIDIA's ptxas and libdevice"]
fn the_check_for_gpus_passes_and_ptxas_accepts_its_code() {
    let folder = tempfile::tempdir().unwrap();
    let mut script = Command::new(source("scripts/check-gpu"));
    script.env("FIRABI_FC", firabi_fc().get_program()).env("LEVELS", "-O0");
    succeed(script.arg("build").arg(folder.path()));
    let report = succeed(run(folder.path(), "check-gpu").args(["run", "64"]));
    for line in ["maths-O0: ok\n", "failure of stack: ok\n", "\ntranspose ", "\n0 failed\n"] {
        assert!(report.contains(line), "no {line:?} in {report}");
    }
    let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    assert!(files.map(|file| assemble_embedded(&file)).sum::<usize>() > 15);

    succeed(run(folder.path(), "failures").arg("stack").env("FIRABI_GPU_ARRAY_BYTES", "12000"));
    let broken =
        output(run(folder.path(), "check-gpu").args(["run", "64"]).env("MOCK_FAIL", "cuFuncSet"));
    assert!(!broken.status.success());
    assert!(String::from_utf8_lossy(&broken.stdout).contains("limits-O0: FAILED"));
}

#[rstest]
fn stored_fir_is_finished_and_works_with_new_code(
    #[values("after-gpu-memory", "lowered")] stored: &str,
) {
    let folder = &tempfile::tempdir().unwrap();
    let path = |name: &str| format!("tests/gpu/stored/{name}");
    let modules = ["new.cuf", "old.cuf"].map(|name| source(&path(name)));
    succeed(firabi_fc().current_dir(folder).arg("-fsyntax-only").args(modules));
    build(
        folder.path(),
        &[&path("new.cuf"), &path(&format!("{stored}.fir")), &path("main.cuf")],
        &[],
    );
    // The old code is the first to load both modules, and then the new.
    assert_eq!(succeed(&mut run(folder.path(), "program")), "26 24\n");
    assert_eq!(succeed(run(folder.path(), "program").arg("new first")), "22 22\n");
}

#[rstest]
#[case("x = 2 * x + a(i)", "`x` carries a value from one iteration to the next")]
#[case("x = x + a(i); a(i) = x", "`x` carries a value")]
#[case("x = x + a(i); x = x * 2", "`x` carries a value")]
#[case("if (a(i) > 0) x = 1", "`x` is in host memory, so it would not keep")]
#[case("v%sum = v%sum + a(i)", "`v` is updated by all threads at once")]
#[case("p = p + a(i)", "`p` is updated by all threads at once")]
fn a_kernel_loop_that_would_lose_a_value_is_refused(#[case] body: &str, #[case] message: &str) {
    let text = format!(
        "subroutine s(a, x)\ntype t; real sum; end type; real, device :: a(9); type(t), managed :: v; \
         real, device, pointer :: p\n!$cuf kernel do <<<*, *>>>\ndo i = 1, 9\n{body}\nend do\nend\n"
    );
    assert_refused(&text, &[], "a.cuf:3:", message);
}

#[rstest]
#[case("real(8), shared :: t(6145)\nt(i) = 1", "", "sm_80", "49160 bytes of shared variables")]
#[case(
    "type t\nreal(8) :: c(513)\nend type\ntype(t), value :: p",
    ", p",
    "sm_60",
    "4112 bytes, and sm_60 allows 4096"
)]
#[case(
    "type t\nreal(8) :: c(4095)\nend type\ntype(t), value :: p",
    ", p",
    "sm_80",
    "32768 bytes, and sm_80 allows 32764"
)]
fn a_kernel_that_ptxas_would_reject_is_refused(
    #[case] body: &str,
    #[case] more: &str,
    #[case] chip: &str,
    #[case] message: &str,
) {
    let text = format!("attributes(global) subroutine k(i{more})\n{body}\nend\n");
    assert_refused(&text, &["-Xfirabi", &format!("--gpu-arch={chip}")], "a.cuf:1:", message);
}

#[rstest]
#[case(
    "sm_80",
    "NVIDIA's libdevice for `sin`; install the CUDA toolkit (Debian's nvidia-cuda-toolkit"
)]
#[case("gfx90a", "AMD's device libraries for `sin`; install rocm-device-libs")]
fn a_missing_maths_library_is_named(#[case] chip: &str, #[case] message: &str) {
    let text = "attributes(global) subroutine k(x)\nx = sin(x)\nend\n";
    let flags = ["-Xfirabi", "--device-only", "-Xfirabi", &format!("--gpu-arch={chip}")];
    assert_refused(text, &flags, "a.cuf", message);
}

#[test]
fn a_kernel_loop_whose_mask_flang_drops_is_refused() {
    let text = "real, device :: a(9)\n!$cuf kernel do <<<*, *>>>\ndo concurrent (i = 1:9, i /= 3)\na(i) = 1\nend do\nend\n";
    assert_refused(text, &[], "a.cuf:2:", "of a `do concurrent` is not supported");
}

#[test]
fn a_copy_between_c_pointers_is_refused() {
    let text = "use cudafor\nreal, device :: a(9), b(9)\ni = cudaMemcpy(c_devloc(a), c_devloc(b), 36)\nend\n";
    assert_refused(text, &[], "a.cuf:3:", "not a `c_ptr` or a `c_devptr`");
}

/// No maths library is found.
fn assert_refused(text: &str, flags: &[&str], position: &str, message: &str) {
    let folder = &tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.cuf"), text).unwrap();
    let mut compile = firabi_fc();
    compile.current_dir(folder).env("FIRABI_DEVICE_LIBRARIES", folder.path());
    let result = output(compile.args(flags).args(["-c", "a.cuf"]));
    let errors = String::from_utf8_lossy(&result.stderr);
    assert_eq!(result.status.code(), Some(1), "{errors}");
    assert!(errors.contains(position) && errors.contains(message), "{errors}");
    assert!(!folder.path().join("a.o").exists());
}
