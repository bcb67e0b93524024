//! The error messages of `firabi-fc`.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

#[rstest]
#[case("-fopenacc a.f90", "'-fopenacc' is not supported")]
#[case("-fcoarray a.f90", "Compile this file with flang-22")]
#[case("-Xflang -fopenacc a.f90", "'-fopenacc' is not supported")]
#[case("-fbounds a.f90", "unknown argument: '-fbounds'")]
#[case("-fprofile-sample-use=a a.f90", "'-fprofile-sample-use=a' is not supported")]
#[case("-mmlir -disable-tbaa a.f90", "'-mmlir -disable-tbaa' is not supported")]
#[case("-mllvm -no-such-option a.f90", "-no-such-option")]
#[case("-Ox a.f90", "the levels are -O0 to -O3")]
#[case("-fveclib=SVML a.f90", "'-fveclib=SVML' is not supported")]
#[case("-Xfirabi --fast a.f90", "after -Xfirabi: unexpected argument '--fast'")]
#[case("--target=vax-linux a.f90", "the architectures are x86_64")]
#[case("--target=aarch64-linux-gnu -march=x86-64 -c a.f90", "unsupported argument 'x86-64'")]
#[case("--target=i686-linux-gnu -mcmodel=large -c a.f90", "the code models of")]
#[case("a.f90 -o", "argument to '-o' is missing")]
#[case("-c a.f90 a.f90 -o a.o", "multiple output files")]
#[case("b.f90", "no such file or directory: 'b.f90'")]
#[case("a.f90 helper.c", "Compile it with a C compiler")]
#[case("-O2", "no input files")]
fn refuses(#[case] arguments: &str, #[case] message: &str) {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    assert_contains(&sandbox.sh(&format!("$FC {arguments}")).fails(), message);
    assert_eq!(sandbox.files(), ["a.f90"]);
}

#[rstest]
#[case::error("integer :: n\nn = 'text'\nend")]
#[case::warning("print *, 1 / 0.0\nend")]
fn flangs_messages_and_status_arrive_unchanged(#[case] source: &str) {
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let (ours, flangs) = (sandbox.sh("$FC -c a.f90"), sandbox.sh("flang-22 -c a.f90"));
    assert_contains(&flangs.stderr, "a.f90:");
    assert_eq!((ours.status, ours.stderr), (flangs.status, flangs.stderr));
}

#[test]
fn every_source_is_tried() {
    let sandbox = Sandbox::with(&[("a.f90", "nonsense"), ("b.f90", PROGRAM)]);
    sandbox.sh("$FC -c a.f90 b.f90").fails();
    assert_eq!(sandbox.files(), ["a.f90", "b.f90", "b.o"]);
}

#[rstest]
#[case::absent("nowhere/flang", "which is not a program")]
#[case::other_version("./old", "is not flang 22 but 'flang version 19.1.7'")]
#[case::ourselves("$FC", "is firabi itself")]
fn says_what_to_install(#[case] flang: &str, #[case] message: &str) {
    let sandbox =
        Sandbox::with(&[("a.f90", PROGRAM), ("script", "#!/bin/sh\necho flang version 19.1.7")]);
    let complaint =
        sandbox.sh(&format!("install script old && FIRABI_FLANG={flang} $FC a.f90")).fails();
    assert_contains(&complaint, message);
    assert_contains(&complaint, "apt-get install flang-22");
}

/// Without `-g` the FIR has no source positions, so we ask for them only after an error. Real
/// Fortran should never give such an error, so a script stands in for the front end.
#[test]
fn an_error_of_ours_points_at_the_fortran() {
    let front_end = r#"#!/bin/sh
        echo 'warning: from the front end' >&2
        case "$*" in *--mlir-print-debuginfo*) position='loc("a.f90":2:3)' ;; esac
        echo "func.func @f() { fir.call @absent() : () -> () $position"
        echo "return }""#;
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM), ("script", front_end)]);
    let complaint =
        sandbox.sh("install script flang-22 && FIRABI_FLANG=./flang-22 $FC -c a.f90").fails();
    assert!(
        complaint.starts_with("warning: from the front end\na.f90:2:3: error: "),
        "{complaint}"
    );
    assert!(complaint.ends_with("\n    print '(i0)', 6 * 7\n    ^\n"), "{complaint}");
}
