//! `firabi compile` and `firabi opt`.

use rstest::rstest;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_contains};

const EXITS_7: &str = "func.func @main() -> i32 {
  %0 = arith.constant 7 : i32
  return %0 : i32
}
";

const UNKNOWN_OPERATION: &str = "func.func @f() {
  fir.teleport
  return
}
";

#[rstest]
#[case::default("a.fir", "ret i32 7")]
#[case::standard_streams("- -o - -O2 < a.fir", "ret i32 7")]
#[case::assembly("a.fir --emit asm --target aarch64-linux-gnu -O1", "w0, #7")]
#[case::bitcode("a.fir --emit bc && llvm-dis-22 a.bc -o -", "ret i32 7")]
#[case::object("a.fir --emit obj && nm a.o", "T main")]
#[case::by_extension("a.fir -o b.o && nm b.o", "T main")]
#[case::program("a.fir --emit exe -o seven && ./seven; echo status $?", "status 7")]
#[case::passes_first("a.fir --passes target-rewrite", "ret i32 7")]
fn compiles(#[case] arguments: &str, #[case] expected: &str) {
    let sandbox = Sandbox::with(&[("a.fir", EXITS_7)]);
    assert_contains(&sandbox.sh(&format!("$FIRABI compile {arguments}")).succeeds(), expected);
}

#[test]
fn opt_prints_fir_that_compiles() {
    let sandbox = Sandbox::with(&[("a.fir", EXITS_7)]);
    assert_contains(&sandbox.sh("$FIRABI opt a.fir | $FIRABI compile -").succeeds(), "ret i32 7");
}

#[rstest]
#[case("compile")]
#[case("opt")]
fn an_error_shows_its_place(#[case] command: &str) {
    let sandbox = Sandbox::with(&[("a.fir", UNKNOWN_OPERATION), ("out", "old")]);
    let complaint = sandbox.sh(&format!("$FIRABI {command} a.fir -o out")).fails();
    assert!(complaint.starts_with("a.fir:2:3: error: "), "{complaint}");
    assert!(complaint.ends_with("\n    fir.teleport\n    ^\n"), "{complaint}");
    assert_eq!(sandbox.read("out"), b"old");
}

#[test]
fn json_carries_both_places() {
    let fir =
        "func.func @f() {\n  fir.call @absent() : () -> () loc(\"a \\22b.f90\":2:6)\n  return\n}";
    let sandbox = Sandbox::with(&[("a.fir", fir), ("a \"b.f90", "! one\ncall absent\n")]);
    let complaint = sandbox.sh("$FIRABI compile a.fir --message-format json").fails();
    let report: Value = serde_json::from_str(&complaint).unwrap();
    assert_eq!([&report["kind"], &report["file"]], ["error", "a.fir"]);
    assert_eq!([&report["line"], &report["column"]], [2, 3]);
    assert_contains(report["message"].as_str().unwrap(), "absent");
    let fortran = json!({"file": "a \"b.f90", "line": 2, "column": 6, "source": "call absent"});
    assert_eq!(report["fortran"], fortran);
}

#[test]
fn timings_name_each_stage() {
    let sandbox = Sandbox::with(&[("a.fir", EXITS_7)]);
    let line = "$FIRABI compile a.fir -o a.o --timings --message-format json 2>&1";
    let report: Value = serde_json::from_str(&sandbox.sh(line).succeeds()).unwrap();
    let stages: Vec<_> =
        report["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]).collect();
    for name in ["parse", "verify", "target-rewrite", "emit", "llvm-optimize", "llvm-write"] {
        assert!(stages.contains(&&json!(name)), "no {name} in {stages:?}");
    }
}

/// LLVM would abort on the first two.
#[rstest]
#[case(r#"fir.target_cpu = "z80""#, "", "LLVM has no CPU 'z80'")]
#[case(r#"fir.target_cpu = "i486""#, "", "64-bit code requested")]
#[case(r#"fir.target_cpu = "x86-64", fir.tune_cpu = "z80""#, "", "LLVM has no CPU 'z80'")]
#[case(
    r#"fir.target_features = #llvm.target_features<["+warp"]>"#,
    "",
    "LLVM has no feature '+warp'"
)]
#[case("", "--target vax", "the architectures are")]
#[case("", "--passes polish", "polish")]
fn refuses(#[case] attributes: &str, #[case] flags: &str, #[case] message: &str) {
    let fir = format!("module attributes {{{attributes}}} {{\n{EXITS_7}}}");
    let sandbox = Sandbox::with(&[("a.fir", &fir)]);
    assert_contains(&sandbox.sh(&format!("$FIRABI compile a.fir -o a.o {flags}")).fails(), message);
    assert_eq!(sandbox.files(), ["a.fir"]);
}

#[test]
fn the_verifier_reports_several_errors() {
    let call = |n| format!("  fir.call @absent{n}() : () -> ()\n");
    let fir = format!("func.func @f() {{\n{}  return\n}}", (1..=23).map(call).collect::<String>());
    let complaint = Sandbox::with(&[("a.fir", &fir)]).sh("$FIRABI compile a.fir").fails();
    let errors: Vec<_> = complaint.lines().filter(|line| line.contains("error: ")).collect();
    assert_eq!(errors.len(), 21, "{complaint}");
    assert!(errors[19].starts_with("a.fir:21:3: error: ") && errors[19].contains("`absent20`"));
    assert_eq!(errors[20], "a.fir: error: and 3 more");
}

#[rstest]
fn a_runtime_function_with_another_signature_gives_a_warning(
    #[values("$FIRABI compile", "$FIRABI opt --passes lower", "$FC -c")] command: &str,
) {
    let fir = "func.func private @_FortranATrim(i32) attributes {fir.runtime}";
    let outcome = Sandbox::with(&[("a.fir", fir)]).sh(&format!("{command} -O1 a.fir -o out"));
    assert!(
        outcome.stderr.starts_with("a.fir:1:1: warning: `_FortranATrim` is not"),
        "{outcome:?}"
    );
    outcome.succeeds();
}

#[test]
fn json_has_a_kind_for_warnings() {
    let fir = "func.func private @_FortranATrim(i32) attributes {fir.runtime}";
    let sandbox = Sandbox::with(&[("a.fir", fir)]);
    let printed = sandbox.sh("$FIRABI compile -O1 a.fir -o out --message-format json 2>&1");
    let report: Value = serde_json::from_str(&printed.succeeds()).unwrap();
    assert_eq!([&report["kind"], &report["line"]], [&json!("warning"), &json!(1)]);
}
