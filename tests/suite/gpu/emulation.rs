//! Builds the mock CUDA driver, which contains the device's LLVM IR compiled for the CPU.

use std::path::Path;
use std::process::Command;

use super::source;
use crate::tools::succeed;

/// Writes `libcuda.so.1` into `folder`. It can run the kernels of `device_ir`.
pub fn build_driver(folder: &Path, device_ir: &str) {
    std::fs::write(folder.join("kernels.ll"), for_the_cpu(device_ir)).unwrap();
    let flags = ["-shared", "-fPIC", "-Wno-override-module", "kernels.ll", "-o", "libcuda.so.1"];
    let mut clang = Command::new("clang-22");
    succeed(clang.current_dir(folder).args(flags).arg(source("tests/gpu/driver.c")));
}

/// Runs `folder`'s program with `folder`'s driver.
pub fn program(folder: &Path) -> Command {
    let mut program = Command::new(folder.join("program"));
    program.current_dir(folder).env("LD_LIBRARY_PATH", folder);
    program
}

fn for_the_cpu(device_ir: &str) -> String {
    let is_portable =
        |line: &&str| !line.starts_with("target ") && !line.starts_with("attributes ");
    let body: Vec<_> = device_ir.lines().filter(is_portable).collect();
    let kernels = body.iter().filter_map(|line| line.strip_prefix("define ptx_kernel void @"));
    let runners: String = kernels.map(runner).collect();
    body.join("\n").replace("ptx_kernel ", "").replace("@llvm.nvvm.", "@mock.") + &runners
}

/// Defines `run_NAME`, which calls a kernel with the list that `cuLaunchKernel` takes.
fn runner(header: &str) -> String {
    let (name, mut rest) = header.split_once('(').unwrap();
    let (mut loads, mut arguments) = (String::new(), Vec::new());
    while let Some((parameter, after)) = rest.split_once(&format!(" %{}", arguments.len())) {
        let (k, parameter) = (arguments.len(), parameter.trim_start_matches(", "));
        let ty = parameter.split(' ').next().unwrap();
        loads += &format!(
            "%at{k} = getelementptr ptr, ptr %list, i32 {k}\n%bytes{k} = load ptr, ptr %at{k}\n"
        );
        if parameter.contains("byval") {
            arguments.push(format!("{parameter} %bytes{k}"));
        } else {
            loads += &format!("%value{k} = load {ty}, ptr %bytes{k}\n");
            arguments.push(format!("{parameter} %value{k}"));
        }
        rest = after;
    }
    let arguments = arguments.join(", ");
    format!(
        "\ndefine void @run_{name}(ptr %list) {{\n{loads}call void @{name}({arguments})\nret void\n}}\n"
    )
}
