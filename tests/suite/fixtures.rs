//! Runs the directives in each file of `llvm-fixtures/`, whose README describes them.

use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

use crate::tools::{firabi, llvm_tool, output, succeed, succeed_on};

#[rstest]
fn fixture(
    #[base_dir = "llvm-fixtures"]
    #[files("**/*.fir")]
    path: PathBuf,
) {
    let text = std::fs::read_to_string(&path).unwrap();
    let mut directives = 0;
    for (head, arguments) in
        text.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(':'))
    {
        let (verb, prefix) = head.split_once('-').unwrap_or((head, "CHECK"));
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        match verb {
            "RUN" => run(&path, &arguments, prefix),
            "REFUSE" => refuse(&path, &arguments, prefix),
            "EXECUTE" => execute(&path, &arguments),
            _ => continue,
        }
        directives += 1;
    }
    assert!(directives > 0, "{} has no directive", path.display());
}

fn check(path: &Path, prefix: &str, text: &str) {
    succeed_on(llvm_tool("FileCheck").arg(path).args(["--check-prefix", prefix]), text);
}

fn run(path: &Path, arguments: &[&str], prefix: &str) {
    let printed = succeed(firabi().args(arguments).arg(path).args(["-o", "-"]));
    check(path, prefix, &printed);
    if arguments[0] == "opt" {
        assert_valid_fir(&printed);
    }
}

/// Checks that `fir-opt` and our verifier accept the FIR, and that parsing and printing it changes
/// nothing.
pub fn assert_valid_fir(printed: &str) {
    succeed_on(&mut llvm_tool("fir-opt"), printed);
    assert_eq!(succeed_on(firabi().args(["opt", "-"]), printed), printed);
}

fn refuse(path: &Path, arguments: &[&str], prefix: &str) {
    let result = output(firabi().args(arguments).arg(path).args(["-o", "-"]));
    let message = String::from_utf8_lossy(&result.stderr);
    assert_eq!(result.status.code(), Some(1), "{message}");
    assert!(result.stdout.is_empty());
    check(path, prefix, &message);
}

fn execute(path: &Path, arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    succeed(
        firabi()
            .arg("compile")
            .arg(path)
            .args(arguments)
            .args(["--emit", "exe", "-o"])
            .arg(&program),
    );
    succeed(&mut Command::new(program));
}
