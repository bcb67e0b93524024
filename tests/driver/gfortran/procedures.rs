//! GNU's procedures that flang's runtime lacks.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

/// `fgetc` is real here, by implicit typing.
const STREAM: &str = "
character c
integer(8) status
open (9, file='bytes', access='stream')
write (9) 'x'
status = fputc(9, char(10))
status = fputc(9, char(200))
rewind (9)
do while (fgetc(9, c) == 0)
  print '(i0)', ichar(c)
end do
print '(3(i0, 1x))', status, int(fgetc(77, c)), int(fnum(0))
end
";

#[rstest]
fn they_do_what_gfortrans_do(
    #[values(include_str!("procedures.f90"), STREAM)] source: &str,
    #[values("-O0 -fcheck=everything", "-O2 -fdefault-integer-8")] flags: &str,
) {
    let printed = |compile: &str| {
        let sandbox = Sandbox::with(&[("a.f90", source)]);
        sandbox.sh(&format!("{compile} a.f90 && echo Q | TZ=AAA-3 ./a.out one two")).succeeds()
    };
    assert_eq!(printed(&format!("$FC {flags}")), printed("gfortran"));
}

const CALLER: &str = "integer now(3)\ncall itime(now)\nprint '(i0)', now(1)\nend";

#[rstest]
#[case("own.o")]
#[case("libown.a")]
#[case("-L . -lown")]
#[case("-L. -l:libown.a")]
#[case("-Wl,--start-group,libown.a,--end-group")]
#[case("-flto own.f90")]
#[case("$PWD/shared.so")]
fn a_programs_own_procedure_wins(#[case] link: &str) {
    let own = "subroutine itime(now)\ninteger now(3)\nnow = 77\nend";
    let sandbox = Sandbox::with(&[("a.f90", CALLER), ("own.f90", own)]);
    sandbox
        .sh("$FC -c -fPIC own.f90 && ar rc libown.a own.o && $FC -shared own.o -o shared.so")
        .succeeds();
    assert_eq!(sandbox.sh(&format!("$FC -O2 a.f90 {link} && ./a.out")).succeeds(), "77\n");
}

#[rstest]
#[case::declared(&format!("external itime\n{CALLER}"))]
#[case::too_short(&CALLER.replace("(3)", "(2)"))]
#[case::other_arguments("call itime(i, j, k)\nend")]
fn a_name_that_cannot_be_gnus_must_be_defined(#[case] source: &str) {
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    assert_contains(&sandbox.sh("$FC a.f90").fails(), "undefined reference to `itime_'");
}

#[test]
fn a_module_may_give_the_name_another_meaning() {
    let source = "module m\ncontains\nreal function iargc()\niargc = 2.5\nend\nend\n\
                  subroutine s\nimplicit none\nprint '(i0)', iargc()\nend\n\
                  use m\nimplicit none\nprint '(f3.1)', iargc()\ncall s\nend";
    assert_eq!(
        Sandbox::with(&[("a.f90", source)]).sh("$FC a.f90 && ./a.out").succeeds(),
        "2.5\n0\n"
    );
}

#[test]
fn a_call_that_would_reach_the_c_library_is_refused() {
    let sandbox = Sandbox::with(&[("a.f90", "\ncall chmod('a', '644')\nend")]);
    assert_contains(
        &sandbox.sh("$FC -fno-underscoring a.f90").fails(),
        "a.f90:2:1: error: under -fno-underscoring",
    );
}
