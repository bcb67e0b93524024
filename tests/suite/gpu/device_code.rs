//! Checks the output of `--device-only` with the vendors' own tools.

use std::process::Command;

use rstest::rstest;

use super::{device_only, ptxas, source};
use crate::tools::{firabi, llvm_tool, succeed, succeed_on};

/// Source files, each with one of its kernels.
const KERNELS: [(&str, &str); 4] = [
    ("examples/gpu/attributions.fir", "fill"),
    ("examples/gpu/reduction.cuf", "_QMreduction_kernelsPsum_squares"),
    ("tests/gpu/kernels.cuf", "_QMkernelsPreverse"),
    ("llvm-fixtures/gpu/operations.fir", "portable"),
];

#[rstest]
#[ignore = "needs NVIDIA's ptxas"]
fn ptxas_assembles_nvidia_code(#[values("-O0", "-O2")] level: &str) {
    for (path, kernel) in KERNELS {
        let folder = &tempfile::tempdir().unwrap();
        succeed(&mut device_only(folder.path(), path, &[level, "-S", "-o", "a.ptx"]));
        succeed(ptxas().current_dir(folder).args(["-arch=sm_80", "--entry", kernel, "a.ptx"]));
    }
}

#[rstest]
fn lld_links_amd_code(#[values("-O0", "-O2")] level: &str) {
    for (path, kernel) in KERNELS {
        let folder = &tempfile::tempdir().unwrap();
        let amd = [level, "-Xfirabi", "--gpu-arch=gfx90a", "-c", "-o", "a.o"];
        succeed(&mut device_only(folder.path(), path, &amd));
        let link = ["-shared", "--no-undefined", "a.o", "-o", "a.hsaco"];
        succeed(llvm_tool("ld.lld").current_dir(folder).args(link));
        let symbols = succeed(llvm_tool("llvm-nm").current_dir(folder).args(["-D", "a.hsaco"]));
        assert!(symbols.contains(&format!(" {kernel}.kd\n")), "no kernel descriptor in {symbols}");
    }
}

#[test]
fn amd_code_gets_its_maths_from_the_device_libraries() {
    let folder = &tempfile::tempdir().unwrap();
    let text = "attributes(global) subroutine k(x, y, z)\nreal(8) y\ncomplex z\n\
                x = sin(x) + gamma(x)\ny = y**y + modulo(y, 3d0)\nz = exp(z) / z\nend\n";
    let path = folder.path().join("a.cuf");
    std::fs::write(&path, text).unwrap();
    let amd = ["-Xfirabi", "--gpu-arch=gfx90a", "-c", "-o", "a.o"];
    succeed(&mut device_only(folder.path(), path.to_str().unwrap(), &amd));
    let link = ["-shared", "--no-undefined", "a.o", "-o", "a.hsaco"];
    succeed(llvm_tool("ld.lld").current_dir(folder).args(link));
    let symbols = succeed(llvm_tool("llvm-nm").current_dir(folder).arg("a.o"));
    assert!(symbols.contains(" __ocml_pow_f64\n"), "{symbols}");
}

#[test]
fn a_module_made_by_flangs_own_pass_compiles() {
    let folder = &tempfile::tempdir().unwrap();
    let mut flang = Command::new("flang-22");
    flang.current_dir(folder).args(["-fc1", "-emit-fir", "-o", "-", "-x", "cuda"]);
    let fir = succeed(flang.arg(source("examples/gpu/reduction.cuf")));
    let flags = ["--cuf-transform-device-func", "--mlir-print-op-generic"];
    let parted = succeed_on(llvm_tool("fir-opt").args(flags), &fir);
    let ptx = succeed_on(firabi().args(["compile", "-", "--device-only", "--emit=asm"]), &parted);
    assert!(ptx.contains(".entry _QMreduction_kernelsPsum_squares(") && ptx.contains("%tid.x"));
}
