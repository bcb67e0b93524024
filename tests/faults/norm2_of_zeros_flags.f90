! The length of a zero vector must not signal an invalid operation.
module m
  implicit none
contains
  real(8) function length(x)
    real(8), intent(in) :: x(3)
    length = norm2(x)
  end function
end module
program main
  use m
  use ieee_exceptions
  implicit none
  real(8) :: x(3)
  real(8), volatile :: zero = 0
  logical :: raised
  x = zero
  print '(f3.1)', length(x)
  call ieee_get_flag(ieee_invalid, raised)
  print '(l1)', raised
end program
