//! A long procedure must not have every statement expanded inline.

use rstest::rstest;

use crate::sandbox::Sandbox;

const DECLARATIONS: &str = "
subroutine steps(a, b, c, n, s, x, y, work)
  type t
    integer :: id
    character(:), allocatable :: name
  end type
  real :: a(:, :), b(:, :), c(:, :)
  character(:), allocatable :: s
  type(t), allocatable :: x(:), y(:)
  external :: work
";

/// How many operations the passes add to a procedure with this many copies of a statement.
fn added(statement: &str, copies: usize, is_in_loop: bool) -> usize {
    let statements = format!("{statement}\n").repeat(copies);
    let body = if is_in_loop { format!("do i = 1, n\n{statements}end do\n") } else { statements };
    let sandbox = Sandbox::with(&[("a.f90", &format!("{DECLARATIONS}{body}end"))]);
    sandbox.sh("flang-22 -fc1 -emit-fir -O2 a.f90 -o a.fir").succeeds();
    let passes = "assignments,records,allocations,constructors,copy-in-out,transfers,strings";
    let lines = |passes: &str| {
        sandbox
            .sh(&format!("$FIRABI opt --passes dead-code{passes} a.fir"))
            .succeeds()
            .lines()
            .count()
    };
    lines(&format!(",{passes}")).saturating_sub(lines(""))
}

#[rstest]
#[case::copy_in("call work(a, b, c, n)", false)]
#[case::copy_in_loop("call work(a, b, c, n)", true)]
#[case::append("x = [x, t(n, 'name')]", false)]
#[case::records("y = x; deallocate (y); allocate (y, source=x)", false)]
#[case::strings("s = trim(adjustl(s)) // repeat(s, n)", false)]
fn later_statements_add_little_code(#[case] statement: &str, #[case] is_in_loop: bool) {
    let [one, many, more] = [1, 60, 80].map(|copies| added(statement, copies, is_in_loop));
    let each = more.saturating_sub(many) / 20;
    assert!(
        one > 100 && each <= 40 && each < one / 4,
        "the first adds {one} operations, and later ones {each}"
    );
}
