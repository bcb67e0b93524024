//! Which files a run writes, and what it leaves alone.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

#[rstest]
#[case("", "a.out", b"\x7fELF")]
#[case("-c", "p.o", b"\x7fELF")]
#[case("-c -emit-llvm", "p.bc", b"BC\xc0\xde")]
#[case("-c -flto", "p.o", b"BC\xc0\xde")]
#[case("-S", "p.s", b"\t.")]
#[case("-S -emit-llvm", "p.ll", b"; ModuleID")]
#[case("-c -S -oq", "q", b"\t.")]
fn writes_one_file(#[case] flags: &str, #[case] name: &str, #[case] start: &[u8]) {
    let sandbox = Sandbox::with(&[("src/p.f90", PROGRAM)]);
    sandbox.sh(&format!("$FC {flags} src/p.f90")).succeeds();
    assert_eq!(sandbox.files(), [name, "src"]);
    assert!(sandbox.read(name).starts_with(start));
}

#[test]
fn syntax_check_writes_only_modules() {
    let sandbox = Sandbox::with(&[("a.f90", "module m\nend")]);
    sandbox.sh("$FC -fsyntax-only a.f90").succeeds();
    assert_eq!(sandbox.files(), ["a.f90", "m.mod"]);
}

#[test]
fn same_input_gives_same_bytes() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    sandbox.sh("$FC -O2 -g a.f90 -o one && RAYON_NUM_THREADS=1 $FC -O2 -g a.f90 -o two").succeeds();
    assert!(sandbox.read("one") == sandbox.read("two"));
}

#[rstest]
#[case::front_end("-c", "this is not Fortran")]
#[case::linker("", "call absent\nend")]
fn failure_keeps_the_old_output(#[case] flags: &str, #[case] source: &str) {
    let sandbox = Sandbox::with(&[("a.f90", source), ("out", "old")]);
    sandbox.sh(&format!("$FC {flags} a.f90 -o out")).fails();
    assert_eq!(sandbox.files(), ["a.f90", "out"]);
    assert_eq!(sandbox.read("out"), b"old");
}

#[rstest]
#[case("$FC a.f90 -o ./a.f90")]
#[case("ln -s a.f90 alias && $FC -c a.f90 -o alias")]
#[case("$FIRABI opt a.f90 -o a.f90")]
fn an_input_is_never_overwritten(#[case] line: &str) {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    assert_contains(&sandbox.sh(line).fails(), "would overwrite the input 'a.f90'");
    assert_eq!(sandbox.read("a.f90"), PROGRAM.as_bytes());
}

#[test]
fn a_pipe_is_written_and_not_replaced() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let line =
        "mkfifo pipe && { timeout 60 cat pipe & $FC -S a.f90 -o pipe; } && wait && test -p pipe";
    assert_contains(&sandbox.sh(line).succeeds(), "_QQmain:");
}

#[test]
fn a_missing_folder_is_named() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    assert_contains(
        &sandbox.sh("$FC -c a.f90 -o no/a.o").fails(),
        "cannot write 'no/a.o': No such file",
    );
}
