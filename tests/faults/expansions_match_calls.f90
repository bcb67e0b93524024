! An inline expansion gives the same bits and raises the same flags as the library's routine.
! Nothing here uses the floating-point environment, so none of it is compiled strictly: the C half
! reads the flags. Each kernel is a loop over one value, behind a mask, which invites LLVM to hoist it.
module kernels
  use iso_c_binding
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 24
contains
  subroutine in_double(which, x, mask, y) bind(c)
    integer(c_int), value :: which
    real(8), intent(in) :: x(4)
    logical(c_bool), intent(in) :: mask(n)
    complex(8), intent(inout) :: y(n)
    complex(8) :: a, b
    integer :: i
    a = cmplx(x(1), x(2), 8)
    b = cmplx(x(3), x(4), 8)
    select case (which)
    case (0); do i = 1, n; if (mask(i)) y(i) = a / b; end do
    case (1); do i = 1, n; if (mask(i)) y(i) = a**2; end do
    case (2); do i = 1, n; if (mask(i)) y(i) = a**7; end do
    case (3); do i = 1, n; if (mask(i)) y(i) = a**(-2); end do
    case (4); do i = 1, n; if (mask(i)) y(i) = norm2(x); end do
    case (5); do i = 1, n; if (mask(i)) y(i) = x(1)**(-11_8); end do
    case (6); y = findloc(x, x(2), 1)
    case (7); y = anint(x(1))
    case (8); y = aint(x(1))
    case (9); y = transfer(nint(x(1), 8), 1d0)
    case (10); y = x(1)**7
    case (11); y = x(1)**0.75d0
    case (12); y = merge(1, 0, ieee_is_nan(x(1))) + merge(2, 0, ieee_is_finite(x(1))) &
                   + merge(4, 0, ieee_is_negative(x(1))) + merge(8, 0, ieee_unordered(x(1), x(2))) &
                   + merge(16, 0, ieee_class(x(1)) == ieee_positive_inf)
    case (13); y = transfer(floor(x(1), 8), 1d0)
    case (14); y = transfer(ceiling(x(1), 8), 1d0)
    end select
  end subroutine

  subroutine in_single(which, x, mask, y) bind(c)
    integer(c_int), value :: which
    real(4), intent(in) :: x(4)
    logical(c_bool), intent(in) :: mask(n)
    complex(4), intent(inout) :: y(n)
    complex(4) :: a, b
    integer :: i
    a = cmplx(x(1), x(2))
    b = cmplx(x(3), x(4))
    select case (which)
    case (0); do i = 1, n; if (mask(i)) y(i) = a / b; end do
    case (1); do i = 1, n; if (mask(i)) y(i) = a**2; end do
    case (2); do i = 1, n; if (mask(i)) y(i) = a**7; end do
    case (3); do i = 1, n; if (mask(i)) y(i) = a**(-2); end do
    case (4); do i = 1, n; if (mask(i)) y(i) = norm2(x); end do
    case (5); do i = 1, n; if (mask(i)) y(i) = x(1)**(-11_8); end do
    case (6); y = findloc(x, x(2), 1)
    case (7); y = anint(x(1))
    case (8); y = aint(x(1))
    case (9); y = transfer(nint(x(1)), 1.0)
    case (10); y = x(1)**7
    case (11); y = x(1)**0.75
    case (12); y = merge(1, 0, ieee_is_nan(x(1))) + merge(2, 0, ieee_is_finite(x(1))) &
                   + merge(4, 0, ieee_is_negative(x(1))) + merge(8, 0, ieee_unordered(x(1), x(2))) &
                   + merge(16, 0, ieee_class(x(1)) == ieee_positive_inf)
    case (13); y = transfer(floor(x(1)), 1.0)
    case (14); y = transfer(ceiling(x(1)), 1.0)
    end select
  end subroutine
end module

program expansions_match_calls
  interface
    integer(4) function count_differences() bind(c)
    end function
  end interface
  print '(i0, a)', count_differences(), ' differ'
end program
