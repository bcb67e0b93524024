//! The flags for run-time checks, and what a failure looks like. `tests/checks/` has each kind of error.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

/// Writes one past the end, on line 7, in the middle of a `print`.
const OVERRUN: &str = "module heat\ncontains\ninteger function step(grid, n)\ninteger grid(2, 10)\n\
    step = 0\nn = n + 1\ngrid(1, n) = 0\nend\nend\nuse heat\ninteger grid(2, 11)\nn = 10\n\
    print '(a)', 'before'\nprint *, step(grid, n)\nend\n";
const MESSAGE: &str = "heat.f90:7: subscript 2 of grid is 11, outside 1:10\n";

#[test]
fn output_comes_first_then_the_message_then_the_calls() {
    let ran =
        Sandbox::with(&[("heat.f90", OVERRUN)]).sh("$FC -fcheck=bounds heat.f90 && ./a.out 2>&1");
    assert_eq!(ran.status, Some(2));
    assert!(ran.stdout.starts_with("before\n"), "{}", ran.stdout);
    assert_contains(ran.stdout.split_once(MESSAGE).unwrap().1, "heat::step");
}

#[rstest]
#[case("-fbounds-check -O3 -g", true)]
#[case("-fcheck=all -flto -O2", true)]
#[case("-fsanitize=undefined", true)]
#[case("-fcheck=all,no-bounds", false)]
#[case("-fcheck=everything -fno-bounds-check", false)]
#[case("-fcheck=mem -ftrapv", false)]
fn flags_choose_the_checks(#[case] flags: &str, #[case] stops: bool) {
    let ran =
        Sandbox::with(&[("heat.f90", OVERRUN)]).sh(&format!("$FC {flags} heat.f90 && ./a.out"));
    assert_eq!(
        (ran.status, ran.stderr.contains(MESSAGE)),
        (Some(if stops { 2 } else { 0 }), stops)
    );
}

#[rstest]
#[case("$FC -fcheck=bounds,typo", "the checks are all, everything")]
#[case("$FC -finit-real=1", "zero, inf, -inf, nan and snan")]
#[case("$FC -finit-character=200", "0 to 127")]
#[case("FIRABI_PLUGIN=off $FC -fcheck=all", "-fcheck=bounds needs firabi's plug-in")]
fn refuses(#[case] command: &str, #[case] message: &str) {
    assert_contains(
        &Sandbox::with(&[("a.f90", "end")]).sh(&format!("{command} a.f90")).fails(),
        message,
    );
}

#[test]
fn a_path_is_shown_as_it_is() {
    let sandbox = Sandbox::with(&[("{0} %s é.f90", OVERRUN)]);
    assert_contains(
        &sandbox.sh("$FC -fcheck=bounds ./*.f90 && ./a.out").stderr,
        "{0} %s é.f90:7: subscript 2",
    );
}

#[test]
fn of_many_threads_one_reports() {
    let source =
        "integer a(3)\n!$omp parallel do num_threads(8)\ndo i = 11, 18\na(i) = 1\nend do\nend\n";
    let ran = Sandbox::with(&[("a.f90", source)])
        .sh("$FC -fopenmp -fcheck=everything -fno-backtrace a.f90 && ./a.out");
    assert_eq!((ran.status, ran.stderr.lines().count()), (Some(2), 1), "{}", ran.stderr);
    assert_contains(&ran.stderr, "a.f90:4: subscript 1 of a is 1");
}

#[rstest]
fn a_temporary_is_reported_once(#[values("-O0", "-O3")] level: &str) {
    let source = "real a(4, 4)\na = 0\ndo i = 1, 4\ncall s(a(:, i))\ncall s(a(i, :))\nend do\nend\nsubroutine s(x)\nreal x(4)\nend\n";
    let ran = Sandbox::with(&[("a.f90", source)])
        .sh(&format!("$FC {level} -fcheck=all a.f90 && ./a.out"));
    assert_eq!((ran.status, ran.stderr.lines().count()), (Some(0), 1), "{}", ran.stderr);
    assert_contains(&ran.stderr, "a.f90:5: warning: a is copied to a temporary");
}

/// A call from checked code goes through C and flang's code, and comes back with other arguments.
#[test]
fn checked_and_unchecked_code_mix() {
    let sandbox = Sandbox::with(&[
        ("main.f90", "real a(2)\ncall from_c(a)\ncall from_flang(a)\nprint '(2f3.0)', a\nend\n"),
        ("fill.f90", "subroutine fill(a, n)\nreal, intent(out) :: a(n)\na = n\nend\n"),
        (
            "flangs.f90",
            "subroutine from_flang(a)\nreal a(2), b(9)\ncall fill(b, 9)\na(2) = b(9)\nend\n",
        ),
        (
            "c.c",
            "void fill_(float *, int *);\nvoid from_c_(float *a) { float b[5]; int n = 5; fill_(b, &n); *a = b[4]; }\n",
        ),
    ]);
    let compile = "cc -c c.c && flang-22 -c flangs.f90 && $FC -O2 -fPIC -fcheck=everything -c main.f90 fill.f90";
    let link =
        "flang-22 -shared fill.o -o fill.so && flang-22 main.o c.o flangs.o ./fill.so && ./a.out";
    assert_eq!(sandbox.sh(&format!("{compile} && {link}")).succeeds(), " 5. 9.\n");
}

#[rstest]
#[case("a(:), b(:)", "do i = 2, n\na(i) = a(i) + b(i - 1)\nend do")]
#[case("a(n, n), b(0:n, *)", "do j = 1, n\ndo i = 1, n\na(i, j) = b(i, 2 * j) * 2\nend do\nend do")]
#[case(
    ", allocatable :: a(:), b(:)",
    "a(2:n) = a(2:n) + b(:n - 1)\ndo i = n, 1, -1\nb(i) = 0.5 * b(i)\nend do"
)]
fn checked_loops_are_vectorised(#[case] variables: &str, #[case] code: &str) {
    let sandbox = Sandbox::with(&[(
        "a.f90",
        &format!("subroutine s(a, b, n)\nreal {variables}\n{code}\nend\n"),
    )]);
    let code = |flags| sandbox.sh(&format!("$FC -O2 {flags} -S -emit-llvm a.f90 -o -")).succeeds();
    let vectors = |code: String| ["fadd contract <", "fmul contract <"].map(|it| code.contains(it));
    assert!(code("-fcheck=all").contains("call fastcc void @firabi_check_failed"));
    assert_eq!(vectors(code("-fcheck=all")), vectors(code("")));
    assert_ne!(vectors(code("")), [false; 2]);
}

#[rstest]
#[case("-finit-real=nan -finit-integer=-7 -finit-logical=true -finit-character=65 -finit-derived")]
#[case(
    "-finit-real=-inf -finit-integer=100 -finit-logical=false -finit-character=66 -finit-derived -O2"
)]
#[case("-finit-local-zero -finit-character=48 -finit-derived -O2")]
fn variables_start_as_in_gfortran(#[case] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", include_str!("fillings.f90"))]);
    let printed = |compiler| {
        sandbox.sh(&format!("{compiler} -w {flags} a.f90 && rm *.mod && ./a.out")).succeeds()
    };
    assert_eq!(printed("$FC"), printed("gfortran"));
}

#[test]
fn a_signalling_nan_traps_where_it_is_used() {
    let source = "call s\ncontains\nsubroutine s\nreal(8) x, y\ny = x\nprint *, y + 1\nend\nend\n";
    let run = |value| {
        Sandbox::with(&[("a.f90", source)])
            .sh(&format!("$FC -g -finit-real={value} -ffpe-trap=invalid a.f90 && ./a.out"))
    };
    assert_contains(&run("nan").succeeds(), "NaN");
    assert_contains(&run("snan").stderr, "a.f90:6");
}
