//! The plug-in for flang's front end, against `-emit-fir`, and what happens without it.

use std::path::PathBuf;

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

const QUAD: &str = "real(16) :: x = 1\nprint '(f22.20)', x / 3\nend\n";

#[rstest]
fn both_ways_give_the_same_code_and_module_files(
    #[base_dir = "tests/programs"]
    #[files("*.f90")]
    source: PathBuf,
) {
    let text = std::fs::read_to_string(source).unwrap();
    let flags: String = text.lines().filter_map(|line| line.strip_prefix("! flags:")).collect();
    let sandbox = Sandbox::with(&[("a.f90", &text)]);
    // A folder for each way, but one path for the source, which the code may name.
    let compile = |way| {
        let same = if way == "on" { "-mllvm -firabi-flangs-overflows" } else { "" };
        format!(
            "mkdir {way} && FIRABI_PLUGIN={way} $FC {flags} {same} -S -emit-llvm a.f90 -J{way} -o {way}/a.ll"
        )
    };
    sandbox.sh(&format!("{} && {} && diff -r on off", compile("on"), compile("off"))).succeeds();
}

#[rstest]
#[case::syntax_error("x = = 1\nend", "-c")]
#[case::semantic_error("use ieee_arithmetic\nimplicit none\nx = 1\nend", "-c")]
#[case::error_in_an_intrinsic_module("use iso_fortran_env\nreal32 = 1\nend", "-c")]
#[case::missing_module("use absent\nend", "-fsyntax-only")]
#[case::missing_include("include 'absent'\nend", "-c")]
#[case::warnings("real*8 x\nx = 1 / 0.\nend", "-fsyntax-only -pedantic -fcolor-diagnostics")]
#[case::warnings_as_errors("real*8 x\nend", "-c -pedantic -Werror")]
#[case::not_yet_lowered(
    "type t(n)\ninteger, len :: n\nreal a(n)\nend type\ntype(t(3)) x\nx%a = 1\nend",
    "-c"
)]
#[case::unknown_option("end", "-c -std=f66")]
#[case::default_kinds(
    "module m\nreal :: x = 1\ninteger :: i = 2\nend",
    "-S -fdefault-integer-8 -fdefault-real-8 -fdefault-double-8"
)]
#[case::fast_math("function f(x, y)\nf = mod(x, y) + sum([x, y])\nend", "-S -Ofast")]
#[case::conversion("print *, 1\nend", "-S -fconvert=swap -O1")]
#[case::debugging(
    "use iso_fortran_env\nuse ieee_arithmetic\nprint *, ieee_class(1.) == ieee_quiet_nan, input_unit\nend",
    "-S -emit-llvm -g -O2"
)]
#[case::hermetic("module m\nuse iso_c_binding\nend", "-fsyntax-only -fhermetic-module-files")]
fn both_ways_leave_the_same_traces(#[case] source: &str, #[case] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let [on, off] = ["on", "off"].map(|way| {
        let compile = format!("FIRABI_PLUGIN={way} $FC {flags} a.f90");
        let outcome = sandbox.sh(&format!("rm -f *.o *.s *.ll *.mod; {compile}"));
        let read =
            |name: String| (String::from_utf8_lossy(&sandbox.read(&name)).into_owned(), name);
        (outcome.status, outcome.stderr, Vec::from_iter(sandbox.files().into_iter().map(read)))
    });
    assert_eq!(on, off);
}

#[rstest]
#[case("flang-22", "$FC")]
#[case("$FC", "flang-22")]
fn module_files_that_use_adapted_modules_go_both_ways(#[case] writer: &str, #[case] reader: &str) {
    let module = "module m\nuse iso_fortran_env\nuse ieee_arithmetic\nuse iso_c_binding\nend\n";
    let user = "use m\nuse iso_fortran_env\nprint '(l1)', ieee_is_finite(1.0_real64)\nend\n";
    let sandbox = Sandbox::with(&[("m.f90", module), ("user.f90", user)]);
    let line = format!("{writer} -c m.f90 && {reader} user.f90 m.o && ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), "T\n");
}

fn tangled_types(count: usize) -> String {
    let links: String =
        (0..count).map(|k| format!("type(t{k}), pointer :: p{k} => null()\n")).collect();
    let types: String =
        (0..count).map(|k| format!("type t{k}\ninteger :: tag = {k}\n{links}end type\n")).collect();
    format!(
        "module m\n{types}end\nuse m\ntype(t0) x\nallocate (x%p1)\nallocate (x%p1%p2)\nprint '(i0)', x%p1%p2%tag\nend\n"
    )
}

#[test]
fn types_that_all_point_at_each_other_are_written_once() {
    let sandbox = Sandbox::with(&[("a.f90", &tangled_types(24))]);
    assert_eq!(sandbox.sh("$FC -O2 -g -save-temps a.f90 && ./a.out").succeeds(), "2\n");
    sandbox.sh("$FIRABI opt a.fir --passes lower -o lowered.fir").succeeds();
    for file in ["a.fir", "lowered.fir"] {
        let definitions =
            String::from_utf8(sandbox.read(file)).unwrap().matches("_QMmTt7{").count();
        assert_eq!(definitions, 1, "{file}");
    }
    let again = "$FIRABI opt lowered.fir | cmp - lowered.fir && $FC lowered.fir && ./a.out";
    assert_eq!(sandbox.sh(again).succeeds(), "2\n");
}

/// `fir-opt` spells every type out again when it prints, so this needs fewer types.
#[test]
fn fir_opt_reads_types_that_are_written_once() {
    let sandbox = Sandbox::with(&[("a.f90", &tangled_types(5))]);
    sandbox.sh("$FC -c -save-temps a.f90 && $FIRABI opt a.fir -o printed.fir").succeeds();
    assert!(sandbox.read("printed.fir").starts_with(b"!t0 = "));
    let spelled =
        |file| sandbox.sh(&format!("$(llvm-config-22 --bindir)/fir-opt {file}")).succeeds();
    assert_eq!(spelled("a.fir"), spelled("printed.fir"));
    let with_locations = spelled("--mlir-print-debuginfo a.fir");
    sandbox.write("spelled.fir", with_locations);
    sandbox.sh("$FIRABI opt spelled.fir | cmp - printed.fir").succeeds();
}

#[test]
fn recursive_is_recorded() {
    let source = "recursive subroutine again\nend\nsubroutine once\nend\n";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let code = sandbox.sh("$FC -g -S -emit-llvm -save-temps a.f90 -o -").succeeds();
    let fir = String::from_utf8(sandbox.read("a.fir")).unwrap();
    for (text, mark) in [(fir, "firabi.recursive"), (code, "DISPFlagRecursive")] {
        let marked: Vec<_> = text.lines().filter(|line| line.contains(mark)).collect();
        assert!(matches!(marked[..], [line] if line.contains("again")), "{text}");
    }
}

#[test]
fn the_version_and_the_verbose_output_name_the_way() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    for arguments in ["--version", "-v -c a.f90"] {
        let say = |setting| sandbox.sh(&format!("{setting} $FC {arguments} 2>&1")).succeeds();
        assert_contains(&say(""), "Front end: flang with firabi's plug-in\n");
        assert_contains(
            &say("FIRABI_PLUGIN=off"),
            "without firabi's plug-in, because FIRABI_PLUGIN",
        );
    }
}

/// A sandbox whose `flang` runs the real one with these arguments.
fn with_wrapper(arguments: &str) -> Sandbox {
    let script = format!("#!/bin/bash\nexec flang-22 \"{arguments}\"\n");
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM), ("quad.f90", QUAD), ("script", &script)]);
    sandbox.sh("install script flang").succeeds();
    sandbox
}

#[test]
fn a_wrapper_of_flang_loads_it_too() {
    let printed = with_wrapper("$@").sh("FIRABI_FLANG=./flang $FC quad.f90 && ./a.out").succeeds();
    assert_eq!(printed, "0.33333333333333333333\n");
}

#[test]
fn a_flang_that_cannot_load_it_still_compiles_for_the_host() {
    let sandbox = with_wrapper(r"${@/#\/proc\/self\/fd\/*/\/dev\/null}");
    let run = |line: &str| sandbox.sh(&format!("export FIRABI_FLANG=./flang; {line}"));
    let outcome = run("$FC -x f95 - < a.f90 && ./a.out");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("42\n", ""));
    assert_contains(&run("$FC --version").succeeds(), "because flang did not load it (");
    assert_contains(&run("$FC quad.f90").fails(), "note: real(16) needs firabi's plug-in");
    assert_contains(&run("$FC -c --target=i686-linux-gnu a.f90").fails(), "needs firabi's plug-in");
    assert_contains(&run("$FIRABI explain a.f90 2>&1").succeeds(), "need firabi's plug-in");
}
