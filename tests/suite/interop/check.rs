//! `firabi check` on mismatches that were planted, and on programs that are right.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rstest::rstest;
use serde_json::Value as Json;

use super::{SOURCES, file_count, folder_with};
use crate::tools::{firabi, output, succeed};

/// The errors of a run.
pub fn errors(folder: &Path, arguments: &[&str]) -> Vec<Json> {
    findings(folder, arguments).into_iter().filter(|it| it["kind"] == "error").collect()
}

/// The errors and warnings of a run, which must fail if and only if there is an error.
pub fn findings(folder: &Path, arguments: &[&str]) -> Vec<Json> {
    let run = output(
        firabi().current_dir(folder).args(["check", "--message-format=json"]).args(arguments),
    );
    let said = String::from_utf8_lossy(&run.stderr);
    let read = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{said}"));
    let found: Vec<Json> = said.lines().map(read).collect();
    let has_error = found.iter().any(|it| it["kind"] == "error");
    assert_eq!(run.status.code(), Some(i32::from(has_error)), "{said}");
    found
}

/// In `mismatches/`, a wrong call has a comment `WRONG on TARGETS: WORDS`, where `TARGETS` is `all`,
/// a list, or `all but` a list, and `WORDS` must be in its one message. No other call may have any.
#[rstest]
fn finds_what_matters_on_the_target(
    #[values(
        "x86_64-linux",
        "aarch64-linux",
        "arm64-apple-darwin",
        "riscv64-linux",
        "i686-linux",
        "x86_64-windows-gnu"
    )]
    target: &str,
) {
    let folder = Path::new(SOURCES).join("mismatches");
    let files = ["calls.f90", "calls.c", "defines.f90", "defines.c", "kinds.f90"];
    let mut expected = Vec::new();
    for file in files {
        for (line, text) in (1..).zip(fs::read_to_string(folder.join(file)).unwrap().lines()) {
            let Some((_, rest)) = text.split_once("WRONG on ") else { continue };
            let (targets, words) = rest.split_once(": ").unwrap();
            if targets.starts_with("all") != targets.split(' ').any(|it| it == target) {
                expected.push((file, line, words.to_owned()));
            }
        }
    }
    let flags = ["--target", target, "--c-flag=-ffreestanding", "--c-flag=-nostdlibinc"];
    let mut found = errors(&folder, &[&files[..], &flags].concat());
    expected.retain(|(file, line, words)| {
        let is_it = |it: &Json| {
            it["file"] == *file
                && it["line"] == *line
                && it["message"].as_str().unwrap().contains(words)
        };
        found.iter().position(is_it).map(|at| found.remove(at)).is_none()
    });
    let found: Vec<_> = found
        .iter()
        .map(|it| format!("{}:{}: {}", it["file"], it["line"], it["message"]))
        .collect();
    assert!(
        expected.is_empty() && found.is_empty(),
        "missed {expected:?}\nand reported {found:#?}"
    );
    assert_eq!(file_count(&folder), files.len());
}

#[test]
fn shows_both_places_and_follows_the_flags() {
    let c = "#include \"count.h\"\nint main(void) {\n  int n;\n  COUNT(&n);\n}\n";
    let files = [("main.c", c), ("count.f90", "subroutine count(n)\n  n = 1\nend\n")];
    let folder = folder_with(&files);
    fs::create_dir(folder.path().join("in clude")).unwrap();
    fs::write(folder.path().join("in clude/count.h"), "void COUNT(int *);\n").unwrap();
    let check = |flags: &[&str]| {
        let files = ["check", "main.c", "count.f90", "-I", "in clude"];
        let run = output(firabi().current_dir(&folder).args(files).args(flags));
        (run.status.code().unwrap(), String::from_utf8(run.stderr).unwrap())
    };
    assert_eq!(check(&["-DCOUNT=count_"]), (0, String::new()));
    let expected = "\
main.c:4:3: error: argument 1 (`n`) of `count` is passed as `int *`, but received as the address of `integer(8)` [argument-type]
    COUNT(&n);
    ^
in clude/count.h:1:6: note: the caller declares it here
  void COUNT(int *);
       ^
count.f90:1:1: note: it is defined here
  subroutine count(n)
  ^
";
    let flags = ["-DCOUNT=count", "-fno-underscoring", "-fdefault-integer-8"];
    assert_eq!(check(&flags), (1, expected.to_owned()));
    let (status, said) = check(&["-DCOUNT=count", "--verbose"]);
    assert!(
        status == 0
            && said.ends_with("0 procedures compared; 1 defined in none of the files: count\n"),
        "{said}"
    );
}

#[test]
fn a_module_used_in_an_included_file_may_come_last() {
    let files = [
        ("user.f90", "subroutine user\n include 'uses.inc'\n call work(x)\nend\n"),
        ("uses.inc", "use data\n"),
        ("work.f", "      subroutine work(x)\n      end\n"),
        ("data.f90", "module data\n real(8) x\nend\n"),
    ];
    let found = errors(folder_with(&files).path(), &["user.f90", "work.f", "data.f90"]);
    assert_eq!(found.iter().map(|it| &it["notes"][0]["file"]).collect::<Vec<_>>(), ["work.f"]);
}

#[rstest]
#[case(&["bad.c"], "bad.c:1:10: error: 'absent.h' file not found")]
#[case(&["user.f90", "bad.f90"], "bad.f90:2:")]
#[case(&["user.f90"], "module 'broken'")]
#[case(&["absent.c"], "cannot read 'absent.c'")]
#[case(&["notes.txt"], "'notes.txt' is not Fortran, FIR, C, C++ or a built library")]
fn bad_input_is_refused(#[case] files: &[&str], #[case] message: &str) {
    let folder = folder_with(&[
        ("bad.c", "#include <absent.h>\n"),
        ("bad.f90", "module broken\n integer :: x = y\nend\n"),
        ("user.f90", "use broken\nend\n"),
        ("notes.txt", ""),
    ]);
    let run = output(firabi().current_dir(&folder).arg("check").args(files));
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(1) && said.contains(message), "{said}");
    assert!(files.len() == 1 || !said.contains("user.f90"), "{said}");
}

/// Each of these is compiled and run by another test.
#[test]
fn is_silent_on_programs_that_work() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let listing =
        |folder: &str| fs::read_dir(root.join(folder)).unwrap().map(|it| it.unwrap().path());
    let with = |path: &PathBuf, extension| path.extension().is_some_and(|it| it == extension);
    let halves = listing("tests/programs").chain(listing("tests/cross")).filter(|it| with(it, "c"));
    let mut programs: Vec<_> =
        halves.map(|c| BTreeSet::from([c.with_extension("f90"), c])).collect();
    programs.push(listing("examples/heat").filter(|it| with(it, "c") || with(it, "f90")).collect());
    let project = ["main.f90", "join.f90", "paths.F90", "twice.f", "successor.c"];
    programs
        .push(project.iter().map(|it| root.join("tests/driver/tools/project").join(it)).collect());
    programs.push(listing("tests/suite/interop/header").collect());

    let folder = tempfile::tempdir().unwrap();
    let library = Path::new(SOURCES).join("header/library.f90");
    succeed(
        firabi()
            .current_dir(&folder)
            .args(["explain", "--c-header", "-o", "library.h"])
            .arg(library),
    );
    for files in programs {
        let run = output(
            firabi()
                .current_dir(&folder)
                .args(["check", "--verbose", "-I.", "-DVERSION_NUMBER=20"])
                .arg("-fvariadic=add_promoted:1,add_up:1")
                .args(&files),
        );
        let said = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.success() && !said.contains(" 0 procedures"), "{files:?}: {said}");
    }
}
