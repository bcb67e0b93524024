! Dividing a complex array by (2,0) must not signal a division by zero, so halting on that must not stop the program.
module m
  implicit none
contains
  subroutine divide(z, c, n)
    integer, intent(in) :: n
    complex(8), intent(inout) :: z(n)
    complex(8), intent(in) :: c
    z = z / c
  end subroutine
end module
program main
  use m
  use ieee_exceptions
  implicit none
  complex(8) :: z(40)
  integer, volatile :: one = 1
  z = (1, 3)
  call ieee_set_halting_mode(ieee_divide_by_zero, .true.)
  call divide(z, cmplx(2 * one, one - 1, 8), 40 * one)
  print '(f4.2,1x,f4.2)', z(40)
end program
