//! Real build systems build `project/` with `firabi-fc`.

use rstest::rstest;

use crate::sandbox::{Outcome, PROGRAM, Sandbox, assert_contains};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/project");
const PRINTED: &str = "C:\\data 41\n";

#[test]
fn make() {
    let sandbox = Sandbox::with(&[]);
    sandbox.sh(&format!("cp '{PROJECT}'/* . && make -j4 FC=\"$FC\"")).succeeds();
    assert_eq!(sandbox.sh("./main").succeeds(), PRINTED);
}

#[rstest]
#[case("Unix Makefiles")]
#[case("Ninja")]
fn cmake(#[case] generator: &str) {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .sh(&format!("cmake -G '{generator}' -S '{PROJECT}' -B . && cmake --build . -j4"))
        .succeeds();
    assert_eq!(sandbox.sh("./main && ./from_c").succeeds(), format!("{PRINTED}8\n"));
}

#[test]
fn answers_the_questions_by_which_meson_recognises_flang() {
    let sandbox = Sandbox::with(&[]);
    assert_contains(&sandbox.sh("$FC --help").succeeds(), "flang LLVM compiler");
    for question in ["--version", "-Wl,--version", "-dumpmachine"] {
        let flangs = sandbox.sh(&format!("flang-22 {question}")).succeeds();
        let ours = sandbox.sh(&format!("$FC {question}")).succeeds();
        assert!(!flangs.is_empty() && ours.starts_with(&flangs), "{question}: {ours}");
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn works_under_the_name_for_fpm() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    Outcome::of(sandbox.command(env!("CARGO_BIN_EXE_firabi-flang-new")).arg("a.f90")).succeeds();
    assert_eq!(sandbox.sh("./a.out").succeeds(), "42\n");
}
