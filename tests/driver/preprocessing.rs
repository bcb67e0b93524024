//! Preprocessing and compiling in two steps, as CMake does with Ninja, gives the same program.

use rstest::rstest;

use crate::sandbox::Sandbox;

#[rstest]
#[case::free_form("f90", "")]
#[case::long_fixed_form("f", "-ffixed-line-length=132")]
fn character_literals_survive(#[case] extension: &str, #[case] flags: &str) {
    let long = r"a\b".repeat(30);
    let source = format!(
        "      print '(a)', 'C:\\', GREETING,\"\\\\\"\n      print '(a)', '{long}'\n      end\n"
    );
    let sandbox = Sandbox::with(&[(&format!("a.{extension}"), &source)]);
    let printed = sandbox.sh(&format!(
        "$FC {flags} -cpp -DGREETING=\\\"hi\\\" -E a.{extension} > a-pp.{extension} && \
         $FC {flags} a-pp.{extension} && ./a.out"
    ));
    assert_eq!(printed.succeeds(), format!("C:\\\nhi\n\\\\\n{long}\n"));
}

#[test]
fn escapes_survive_under_fbackslash() {
    let sandbox = Sandbox::with(&[("a.F90", r"print '(a)', 'x\ty\\z'; end")]);
    let printed =
        sandbox.sh("$FC -fbackslash -E a.F90 -o b.f90 && $FC -fbackslash b.f90 && ./a.out");
    assert_eq!(printed.succeeds(), "x\ty\\z\n");
}
