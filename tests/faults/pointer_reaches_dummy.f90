! A dummy without the TARGET attribute is written through a pointer, in a callee whose own dummy has it.
module reaching
  use iso_c_binding
  implicit none
  integer, pointer :: kept
contains
  subroutine keep(y)
    integer, target :: y
    kept => y
  end subroutine

  subroutine bump(y, k)
    integer, target :: y(4)
    integer, intent(in) :: k
    call keep(y(k))
    kept = kept + 1
  end subroutine

  subroutine bump_by_address(y, k)
    integer, target, contiguous :: y(:)
    integer, intent(in) :: k
    integer, pointer :: p(:)
    call c_f_pointer(c_loc(y), p, [4])
    p(k) = p(k) + 10
  end subroutine

  subroutine sweep(x, n, k, seen)
    integer, optional :: x(:)
    integer, intent(in) :: n, k
    integer, intent(out) :: seen
    integer :: i
    seen = 0
    do i = 1, n
      x(1) = i
      call bump(x, k)
      seen = seen + x(1)
      call bump_by_address(x, k)
      seen = seen + x(1)
    end do
  end subroutine
end module

program pointer_reaches_dummy
  use reaching
  implicit none
  integer, volatile :: one = 1
  integer :: x(8), seen
  call sweep(x(1:4), 3 * one, 1 * one, seen)
  print '(i0)', seen
  call sweep(x(1:8:2), 3 * one, 1 * one, seen)
  print '(i0)', seen
end program
