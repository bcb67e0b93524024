! A copy of a procedure that has a call's constants shares its saved variables, and is not made where a dummy changes.
module windows
  implicit none
contains
  integer function window(x, centre, radius)
    integer :: x(:), centre, radius, i
    integer, save :: calls = 0
    calls = calls + 1
    window = 1000 * calls
    do i = -radius, radius
      window = window + x(centre + i)
    end do
  end function

  integer function through(x, radius)
    integer :: x(:), radius
    through = window(x, 5, radius)  ! copied
  end function

  subroutine shrink(n)
    integer :: n
    n = n - 1
  end subroutine

  integer function shrinking(x, n)
    integer :: x(:), n, i
    call shrink(n)
    shrinking = 0
    do i = 1, n
      shrinking = shrinking + x(i)
    end do
  end function

  integer function applied(f, n)
    integer, external :: f
    integer :: n, i
    applied = 0
    do i = 1, n
      applied = applied + f(i)
    end do
  end function

  integer function square(i)
    integer :: i
    square = i * i
  end function

  integer function narrow(n)
    integer(1) :: n, i
    narrow = 0
    do i = n + 60_1, -n, -n
      narrow = narrow + i
    end do
  end function
end module

program constant_arguments
  use windows
  implicit none
  integer :: x(9), i, n, offset
  x = [(i * i, i = 1, 9)]
  n = 1 + command_argument_count()
  offset = 100
  print '(i0)', window(x, 5, 1)  ! copied
  print '(i0)', window(x, 5, n)
  print '(i0)', through(x, 2)  ! copied
  print '(i0)', through(x, n)
  n = 4
  print '(i0)', shrinking(x, n)
  print '(i0)', shrinking(x, n)
  print '(i0)', applied(square, n)  ! copied
  print '(i0)', applied(shifted, 3)  ! copied
  print '(i0)', applied(shifted, 100)
  print '(i0)', narrow(64_1)  ! copied
contains
  integer function shifted(i)
    integer :: i
    shifted = i + offset
  end function
end program
