! The storage of an EQUIVALENCE is aligned for whatever it holds.
module m
  type t
    sequence
    real(10) :: v
    integer :: k(8)
  end type
  procedure(set), pointer :: setter => set
  procedure(s), pointer :: run => s
contains
  subroutine set(x)
    type(t) :: x
    x%v = 1
    x%k = 2
    print *, int(x%v), x%k(8)
  end subroutine
  subroutine s
    type(t) :: q, r
    equivalence (q, r)
    call setter(q)
  end subroutine
end module
program p
  use m
  call run
end
