//! Runs our commands and the reference tools. A missing tool fails the test.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

/// The folder of flang's `ISO_Fortran_binding.h`. gcc has one of its own, for other descriptors.
pub static FLANG_HEADERS: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    format!("{}/flang", succeed(Command::new("llvm-config-22").arg("--includedir")).trim())
});

pub fn firabi() -> Command {
    Command::new(env!("CARGO_BIN_EXE_firabi"))
}

pub fn firabi_fc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_firabi-fc"))
}

/// `firabi`, killed if it uses more processor time or address space than this.
pub fn capped_firabi(seconds: u32, megabytes: u32) -> Command {
    let mut command = Command::new("prlimit");
    command.args([format!("--cpu={seconds}"), format!("--as={}", u64::from(megabytes) << 20)]);
    command.args(["--core=0", env!("CARGO_BIN_EXE_firabi")]);
    command
}

/// One of the programs that come with LLVM 22, such as `FileCheck` or `fir-opt`.
pub fn llvm_tool(name: &str) -> Command {
    static FOLDER: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| succeed(Command::new("llvm-config-22").arg("--bindir")));
    Command::new(Path::new(FOLDER.trim()).join(name))
}

pub fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"))
}

/// The standard output of a command that has to exit with 0.
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = output(command);
    let stdout = String::from_utf8_lossy(&stdout).into_owned();
    assert!(
        status.success(),
        "{command:?}: {status}\n{}{stdout}",
        String::from_utf8_lossy(&stderr)
    );
    stdout
}

/// [`succeed`], with `input` as the standard input.
pub fn succeed_on(command: &mut Command, input: &str) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    succeed(command.stdin(file))
}
