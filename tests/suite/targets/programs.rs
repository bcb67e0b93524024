//! The programs of `tests/cross/`, from Fortran through `firabi-fc`.
//!
//! Each `NAME.f90` needs no runtime library. Its `NAME.c` prints the line of each check that fails,
//! and then a full stop.

use std::path::Path;
use std::process::Command;

use firabi_abi::{Arch, Os};
use firabi_signatures::output;

use super::platform::{Platform, SOURCES, for_platforms};
use crate::tools::{firabi_fc, succeed};

fn passes_its_checks(platform: &Platform, name: &str) -> Result<(), String> {
    passes_with_flags(platform, name, &[])
}

fn passes_with_flags(platform: &Platform, name: &str, flags: &[&str]) -> Result<(), String> {
    let source = Path::new(SOURCES).join(name);
    platform.compile_c(&source.with_extension("c"))?;
    ["-O0", "-O2"].into_iter().try_for_each(|level| {
        let mut compile = firabi_fc();
        compile
            .current_dir(platform.folder())
            .arg(format!("--target={}", platform.triple))
            .args(flags);
        output(compile.arg(source.with_extension("f90")).args([level, "-c", "-o", "ours.o"]))?;
        match platform.link_and_run()? {
            (status, report) if status.success() && report == "." => Ok(()),
            (status, report) => Err(format!("at {level}: {status}; failed lines: {report}")),
        }
    })
}

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn fortran_shares_its_data_with_c() {
    for_platforms(|platform| passes_its_checks(platform, "shared_data"));
}

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn nint_keeps_64_bits_where_long_has_32() {
    for_platforms(|platform| passes_its_checks(platform, "nearest_integers"));
}

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn internal_procedures_are_passed_on() {
    for_platforms(|platform| passes_its_checks(platform, "closures"));
}

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn fortran_calls_variadic_functions() {
    for_platforms(|platform| {
        // Where `...` moves nothing, only the function that is given narrow arguments is named.
        let flag = match platform.target.arch() {
            Arch::Arm | Arch::RiscV64 | Arch::LoongArch64 | Arch::Sparc64 | Arch::Wasm32 => {
                "-fvariadic=add_promoted:1,add_up:1"
            }
            _ => "-fvariadic=add_promoted:1",
        };
        passes_with_flags(platform, "variadic", &[flag])
    });
}

#[test]
#[ignore = "needs cross compilers, qemu-user and Wine"]
fn arithmetic_keeps_its_bits_flags_and_rounding_mode() {
    for_platforms(|platform| match platform.target.arch() {
        // These run without a C library.
        Arch::Wasm32 | Arch::LoongArch64 => Ok(()),
        _ => passes_its_checks(platform, "floating_point"),
    });
}

#[test]
#[ignore = "needs cross compilers and qemu-user"]
fn odd_sized_records_are_not_touched_past_their_end() {
    for_platforms(|platform| {
        let (arch, os) = (platform.target.arch(), platform.target.os());
        // One target for each way of padding such a record. The test needs `mprotect`.
        let pads = [Arch::X86_64, Arch::AArch64, Arch::Arm, Arch::PowerPc64, Arch::Sparc64];
        match os == Os::Linux && pads.contains(&arch) {
            true => passes_its_checks(platform, "guard_page"),
            false => Ok(()),
        }
    });
}

#[test]
#[ignore = "needs flang's arm64 runtime, a cross compiler and qemu-user"]
fn a_program_runs_with_the_arm64_runtime() {
    let (folder, source) = (tempfile::tempdir().unwrap(), Path::new(SOURCES).join("runtime.f90"));
    for level in ["-O0", "-O2"] {
        let flags = ["--target=aarch64-linux-gnu", "-static", level, "-o", "program"];
        succeed(firabi_fc().current_dir(&folder).args(flags).arg(&source));
        let printed = succeed(Command::new("qemu-aarch64").current_dir(&folder).arg("./program"));
        assert_eq!(printed, std::fs::read_to_string(source.with_extension("expected")).unwrap());
    }
}
