//! `firabi check` on sources whose comments say what it must find.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::rstest;
use serde_json::Value as Json;

use super::SOURCES;
use super::check::findings;
use crate::tools::{firabi_fc, succeed};

/// A comment `FINDS NAME: WORDS` asks for a finding of that name on its line, with those words in
/// its message. There may be no other findings.
fn assert_as_marked(folder: &Path, files: &[&str], flags: &[&str]) {
    let mut found = findings(folder, &[files, flags, &["--target=x86_64-linux-gnu"]].concat());
    let mut missed = Vec::new();
    for file in files {
        for (line, text) in (1..).zip(fs::read_to_string(folder.join(file)).unwrap().lines()) {
            for mark in text.split(" FINDS ").skip(1) {
                let (name, words) = mark.split_once(": ").unwrap();
                let is_it = |it: &Json| {
                    (it["file"] == *file && it["line"] == line && it["name"] == name)
                        && it["message"].as_str().unwrap().contains(words)
                };
                match found.iter().position(is_it) {
                    Some(at) => _ = found.remove(at),
                    None => missed.push(format!("{file}:{line}: {mark}")),
                }
            }
        }
    }
    let show =
        |it: &Json| format!("{}:{}: {}: {}", it["file"], it["line"], it["name"], it["message"]);
    let found: Vec<_> = found.iter().map(show).collect();
    assert!(missed.is_empty() && found.is_empty(), "missed {missed:#?}\nand reported {found:#?}");
}

#[test]
fn finds_wrong_data_and_warns_of_habits() {
    let files = ["library.f90", "user.f90", "user.c", "blocks.c"];
    assert_as_marked(&Path::new(SOURCES).join("findings"), &files, &[]);
}

/// `script` makes a library `built` from `library.o` and `helpers.o`.
#[rstest]
#[case::archive("gfortran -O0", "gcc", "ar rc libbuilt.a library.o helpers.o")]
#[case::thin_archive("gfortran -O2 -gdwarf-4", "clang-22", "ar rcT libbuilt.a library.o helpers.o")]
#[case::shared_with_debug_file(
    "gfortran -O2",
    "gcc",
    "gfortran -shared library.o helpers.o -o libbuilt.so.1
     objcopy --only-keep-debug --compress-debug-sections libbuilt.so.1 built.debug
     objcopy --strip-all --add-gnu-debuglink=built.debug libbuilt.so.1
     echo 'INPUT(libbuilt.so.1)' > libbuilt.so"
)]
#[case::ours("firabi-fc -O2", "clang-22", "ar rc libbuilt.a library.o helpers.o")]
fn compares_with_the_dwarf_of_a_library(
    #[case] fortran: &str,
    #[case] c: &str,
    #[case] script: &str,
) {
    let (sources, folder) = (Path::new(SOURCES).join("built"), tempfile::tempdir().unwrap());
    for (compiler, file) in [(fortran, "library.f90"), (c, "helpers.c")] {
        let mut words = compiler.split(' ');
        let program = words.next().unwrap();
        let mut command = if program == "firabi-fc" { firabi_fc() } else { Command::new(program) };
        succeed(
            command
                .current_dir(&folder)
                .args(words)
                .args(["-g", "-fPIC", "-c"])
                .arg(sources.join(file)),
        );
    }
    succeed(Command::new("sh").current_dir(&folder).args(["-ec", script]));
    let flags = ["-lbuilt", "-L", folder.path().to_str().unwrap()];
    assert_as_marked(&sources, &["user.f90", "caller.c"], &flags);
}
