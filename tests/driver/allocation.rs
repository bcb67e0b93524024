//! What a program does when `allocate` or `deallocate` goes wrong, or memory runs out.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

/// Each case is one line, which fails when the program is given its number.
const FAILURES: &[(&str, &str)] = &[
    ("allocate (a(3)); allocate (a(4))", "already allocated"),
    ("allocate (scalar); allocate (scalar)", "already allocated"),
    ("s = 'a'; allocate (character(2) :: s)", "already allocated"),
    ("allocate (r%v(1)); allocate (a(1), r%v(2))", "already allocated"),
    ("allocate (shared(1)); allocate (shared(1))", "already allocated"),
    ("deallocate (a)", "not allocated"),
    ("allocate (scalar); deallocate (scalar); deallocate (scalar)", "not allocated"),
    ("deallocate (s)", "not allocated"),
    ("deallocate (r%v)", "not allocated"),
    ("deallocate (shared)", "not allocated"),
    ("allocate (a(10_8**14))", "memory"),
    ("allocate (a(2_8**61))", "memory"),
    ("allocate (m(big, big))", "memory"),
    ("allocate (m(2_8**40, 2_8**40))", "memory"),
    ("allocate (character(big) :: words(big))", "memory"),
    ("allocate (a(0:huge(big) - which + which))", "memory"),
    ("allocate (a(-big * 2_8**22:big * 2_8**22))", "memory"),
    ("allocate (p(-big * 2_8**22:big * 2_8**22, 1))", "emory"),
    ("allocate (character(big * 2_8**22 + 1, 4) :: wide)", "emory"),
    ("allocate (p(big, big))", "emory"),
    ("allocate (records(big, big))", "emory"),
    ("allocate (m(big, big), source=1.0)", "emory"),
    ("s = repeat('x', big * 1024); print *, s(5:5)", "error"),
    ("print *, len_trim(repeat('x', big * 1024))", "error"),
    ("block; real :: w(big, big); call random_number(w); end block", "memory"),
];

const DECLARATIONS: &str = "\
subroutine try(which, big)
  type t
    integer, allocatable :: v(:)
  end type
  integer :: which, status(4)
  integer(8) :: big
  real(8), allocatable :: a(:), scalar
  real, allocatable :: m(:, :)
  real, allocatable, volatile :: shared(:)
  real, pointer :: p(:, :)
  character(:), allocatable :: s, words(:)
  character(:, 4), allocatable :: wide
  character(40) :: message
  type(t) :: r
  type(t), allocatable :: records(:, :)
  print '(a)', 'started'
  select case (which)
";

const REST: &str = "\
  case default
    allocate (m(big, big), stat=status(1), errmsg=message)
    allocate (p(big, big), stat=status(2))
    allocate (records(big, big), stat=status(3))
    deallocate (a, stat=status(4))
    print '(*(l1))', status /= 0, allocated(m), associated(p), allocated(records)
    allocate (a(0), m(big, 0), p(0, big), records(big, 0))
    allocate (character(0) :: words(big))
    print '(*(l1))', allocated(a), allocated(m), associated(p), allocated(records), allocated(words)
    deallocate (a, m, p, records, words)
  end select
end subroutine
character(8) :: word
call get_command_argument(1, word)
read (word, *) number
call try(number, 2_8**40 + command_argument_count() - 1)
end";

#[rstest]
fn an_error_stops_the_program_at_its_line(#[values("-O0", "-O1", "-O2", "-O3")] level: &str) {
    let cases = FAILURES.iter().enumerate().map(|(at, case)| format!("case ({at}); {}\n", case.0));
    let source = [DECLARATIONS, &cases.collect::<String>(), REST].concat();
    let sandbox = Sandbox::with(&[("a.f90", &source)]);
    sandbox.sh(&format!("$FC {level} a.f90")).succeeds();
    for (at, (statement, message)) in FAILURES.iter().enumerate() {
        let outcome = sandbox.sh(&format!("ulimit -c 0; ./a.out {at}"));
        let line = DECLARATIONS.lines().count() + 1 + at;
        assert_ne!(outcome.status, Some(0), "{statement}");
        assert_contains(&outcome.stderr, &format!("a.f90:{line}): "));
        assert_contains(&outcome.stderr, message);
        assert_contains(&outcome.stdout, "started\n");
    }
    assert_eq!(sandbox.sh("./a.out -1").succeeds(), "started\nTTTTFFF\nTTTTT\n");
}

#[test]
fn the_checks_need_no_fortran_runtime() {
    let fortran = "
        subroutine work(n) bind(c)
          integer(8), value :: n
          real :: a(n)
          a(n) = 1
        end";
    let c = "void work(long); int main(void) { work(3); work(1L << 24); work(1L << 55); }";
    let sandbox = Sandbox::with(&[("a.f90", fortran), ("main.c", c)]);
    let complaint = sandbox.sh("$FC -c a.f90 && cc main.c a.o && ./a.out").fails();
    assert_contains(&complaint, "fatal Fortran runtime error: too little memory");
}

/// In total the programs allocate many times the memory limit, so they fail if they leak.
#[rstest]
fn what_moves_to_the_heap_is_freed(#[values("-O0", "-Ofast")] level: &str) {
    let variables = include_str!("../faults/stack_large_variables.f90");
    let chains = "
        type link
          class(link), allocatable :: next
          real, allocatable :: data(:)
        end type
        class(link), allocatable :: first, fresh, copy
        do k = 1, 10
          do i = 1, 1000
            allocate (fresh)
            allocate (fresh%data(10000))
            call move_alloc(first, fresh%next)
            call move_alloc(fresh, first)
          end do
          copy = first
          deallocate (first)
        end do
        end";
    for source in [variables, chains] {
        let line = format!("$FC {level} a.f90 && ulimit -s 8192 && ulimit -v 300000 && ./a.out");
        Sandbox::with(&[("a.f90", source)]).sh(&line).succeeds();
    }
}

#[test]
fn a_debugger_sees_what_has_moved_after_its_last_use() {
    let source = "subroutine work(n)
          integer :: big(1000000), a(n)
          character(n) :: text
          big = 7; a = 3; text = 'hi'
          print *, n
        end
        call work(4)
        end";
    let line = "$FC -g a.f90 && gdb -nx -batch -ex 'break a.f90:5' -ex run \
        -ex 'print big(5)' -ex 'print a' -ex 'print text' a.out";
    let shown = Sandbox::with(&[("a.f90", source)]).sh(line).succeeds();
    assert_contains(&shown, "$1 = 7\n$2 = (3, 3, 3, 3)\n$3 = 'hi  '\n");
}
