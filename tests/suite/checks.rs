//! Runs each case of the programs in `tests/checks/`.
//!
//! `NAME.f90`, with `NAME.f` if there is one, is built with `-fcheck=NAME`. `choice.inc` says how a case
//! is chosen. A comment `! 7: message` is on the line at which case 7 must stop.

use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

use crate::tools::{firabi_fc, output, succeed};

/// The number of each case, and the first line that it must write to standard error.
fn cases(source: &Path) -> Vec<(String, String)> {
    let (text, mut cases) = (std::fs::read_to_string(source).unwrap(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let comments = line.split(" ! ").skip(1).filter_map(|it| it.split_once(": "));
        let numbered = comments.filter(|it| it.0.parse::<u32>().is_ok());
        cases.extend(numbered.map(|(case, message)| {
            (case.to_owned(), format!("{}:{number}: {message}", source.display()))
        }));
    }
    cases
}

#[rstest]
fn each_error_stops_at_its_line_and_its_twin_runs(
    #[base_dir = "tests/checks"]
    #[files("*.f90")]
    source: PathBuf,
    #[values("-O0", "-O2")] level: &str,
    #[values(false, true)] has_everything: bool,
) {
    let folder = tempfile::tempdir().unwrap();
    let sources: Vec<_> =
        [source.clone(), source.with_extension("f")].into_iter().filter(|it| it.exists()).collect();
    let own = source.file_stem().unwrap().to_str().unwrap();
    let check =
        format!("-fcheck={}", if has_everything { "everything,no-array-temps" } else { own });
    let flags = [level, &check, "-w", "-fno-backtrace", "-Xfirabi", "--verify-each"];
    succeed(firabi_fc().current_dir(&folder).args(flags).args(&sources));
    let (cases, mut wrong) =
        (sources.iter().flat_map(|it| cases(it)).collect::<Vec<_>>(), Vec::new());
    assert!(cases.len() > 5);
    for (case, message) in cases {
        for (bad, wanted) in [("0", (Some(0), String::new())), ("1", (Some(2), message + "\n"))] {
            let ran = output(Command::new(folder.path().join("a.out")).args([&case, bad]));
            let got = (ran.status.code(), String::from_utf8_lossy(&ran.stderr).into_owned());
            wrong.extend((got != wanted).then(|| format!("{case} {bad}: {got:?}, not {wanted:?}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[rstest]
fn correct_programs_raise_no_alarm(
    #[files("tests/programs/*.f90")]
    #[files("tests/faults/*.f90")]
    source: PathBuf,
) {
    // Each has one of the levels, to save time.
    let level = ["-O0", "-O2"][source.metadata().unwrap().len() as usize % 2];
    crate::programs::assert_prints_expected(&source, &[level, "-fcheck=everything"]);
}
