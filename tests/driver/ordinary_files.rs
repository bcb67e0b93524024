//! Files as people really save and name them, and strings and names that look like code.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use rstest::rstest;
use serde_json::Value;

use crate::sandbox::{FC, FIRABI, Outcome, PROGRAM, Sandbox, assert_contains};

const BOM: &str = "\u{feff}";

/// The FIR of [`PROGRAM`], with its positions.
fn fir(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.write("p.f90", PROGRAM);
    let line = format!("flang-22 -fc1 -emit-fir -mmlir --mlir-print-debuginfo {flags} p.f90 -o -");
    sandbox.sh(&line).succeeds()
}

#[rstest]
#[case::crlf(|text: &str| text.replace('\n', "\r\n"))]
#[case::byte_order_mark(|text: &str| format!("{BOM}{text}"))]
#[case::no_final_newline(|text: &str| text.trim_end().to_owned())]
#[case::all_three(|text: &str| format!("{BOM}{}", text.trim_end().replace('\n', "\r\n")))]
#[case::comments(|text: &str| text.replace('\n', " // \"größe\" 大小 حجم }\n"))]
fn fir_means_the_same_however_it_is_saved(#[case] save: fn(&str) -> String) {
    let sandbox = Sandbox::with(&[]);
    let clean = fir(&sandbox, "");
    assert_contains(&clean, "\n#loc1 = loc(");
    let compile = |text: &str| {
        sandbox.write("a.fir", text);
        sandbox.sh("$FIRABI compile -g a.fir").succeeds()
    };
    assert_eq!(compile(&save(&clean)), compile(&clean));
}

#[rstest]
#[case::generic_syntax("-mmlir --mlir-print-op-generic")]
#[case::positions_in_place("-mmlir --mlir-print-local-scope")]
fn fir_means_the_same_however_it_is_printed(#[case] flags: &str) {
    let sandbox = Sandbox::with(&[]);
    let compile = |flags| {
        sandbox.write("a.fir", fir(&sandbox, flags));
        sandbox.sh("$FIRABI compile -g a.fir").succeeds()
    };
    assert_eq!(compile(flags), compile(""));
}

#[rstest]
#[case::crlf(b"print '(a)', 'ok'\r\nend\r\n", b"ok\n")]
#[case::byte_order_mark(b"\xef\xbb\xbfprint '(a)', 'ok'\nend", b"ok\n")]
#[case::comments("! größe 大小\nprint '(a)', 'é'\nend\n".as_bytes(), "é\n".as_bytes())]
#[case::latin_1(b"! gr\xf6\xdfe\nprint '(a)', 'caf\xe9'\nend\n", b"caf\xe9\n")]
#[case::looks_like_ir(b"print '(a)', '\" } %0 \\22 @f // <'\nend\n", b"\" } %0 \\22 @f // <\n")]
fn fortran_prints_its_own_bytes(
    #[case] source: &[u8],
    #[case] expected: &[u8],
    #[values("-O0 -g", "-O2")] flags: &str,
) {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.f90", source);
    sandbox.sh(&format!("$FC {flags} a.f90 && ./a.out > printed")).succeeds();
    assert_eq!(sandbox.read("printed"), expected);
}

#[rstest]
#[case::space_and_quotes(b"it's a \"name\"")]
#[case::shell_syntax(b"$(touch made) `touch made`;\\")]
#[case::latin_1(b"caf\xe9")]
#[case::leading_dash(b"-o")]
#[case::response_file(b"@list")]
#[case::line_break(b"two\nlines")]
fn any_path_serves(#[case] stem: &[u8]) {
    let sandbox = Sandbox::with(&[]);
    let named =
        |extension: &str| OsStr::from_bytes(&[stem, extension.as_bytes()].concat()).to_owned();
    let (source, fir, object, program) = (named(".f90"), named(".fir"), named(".o"), named(".x"));
    let to_program = std::ffi::OsString::from_iter(["-o".as_ref(), &*program]);
    sandbox.write(&source, PROGRAM);
    let run = |command, flags: &[&OsStr], input: &OsStr| {
        Outcome::of(sandbox.command(command).args(flags).arg("--").arg(input)).succeeds()
    };
    let assert_built = || {
        assert_eq!(Outcome::of(&mut sandbox.command(sandbox.path(&program))).succeeds(), "42\n");
        std::fs::remove_file(sandbox.path(&program)).unwrap();
    };

    run(FC, &["-g".as_ref(), "-save-temps".as_ref(), &to_program], &source);
    assert_built();
    run(FC, &["-c".as_ref()], &source);
    run(FC, &[&to_program], &object);
    assert_built();
    run(FIRABI, &["compile".as_ref(), "-g".as_ref(), "--emit=exe".as_ref(), &to_program], &fir);
    assert_built();
    sandbox.write("a.ll", run(FIRABI, &["compile".as_ref(), "-g".as_ref()], &fir));
    sandbox.sh("llvm-as-22 a.ll -o /dev/null && rm a.ll").succeeds();
    let explained = run(FIRABI, &["explain".as_ref(), "--json".as_ref()], &source);
    serde_json::from_str::<Value>(&explained).unwrap();
    assert_eq!(sandbox.files().len(), 3, "{:?}", sandbox.files());
}

#[test]
fn a_symbol_that_looks_like_code_stays_a_name() {
    let name = r#"a"); } */ int x; /* \"#;
    let fir = r#"func.func @"a\22); } */ int x; /* \5C"(%arg0: i32 {fir.bindc_name = "*/\0A#error"}) {
      return
    }"#;
    let sandbox = Sandbox::with(&[("a.fir", fir)]);
    assert_contains(&sandbox.sh("$FIRABI compile a.fir -o a.o && nm a.o").succeeds(), name);
    sandbox.sh("$FIRABI compile a.fir | llvm-as-22 -o /dev/null").succeeds();
    let explained: Value =
        serde_json::from_str(&sandbox.sh("$FIRABI explain --json a.fir").succeeds()).unwrap();
    assert_contains(&explained.to_string(), &Value::from(name).to_string());
    // The header may leave out what C cannot name, but must not declare anything else.
    sandbox.write("a.c", "#include \"a.h\"\ndouble x;\n");
    sandbox.sh("$FIRABI explain --c-header a.fir > a.h && cc -Werror -fsyntax-only a.c").succeeds();
}
