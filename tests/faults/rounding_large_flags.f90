! anint of a large finite number must not signal an invalid operation.
module m
  implicit none
contains
  subroutine add_rounded(x, y, n)
    integer, intent(in) :: n
    real(8), intent(in) :: x
    real(8), intent(inout) :: y(n)
    integer :: i
    do i = 1, n
      y(i) = y(i) + anint(x)
    end do
  end subroutine
end module
program main
  use m
  use ieee_exceptions
  implicit none
  real(8) :: y(40)
  logical :: raised
  integer :: n
  n = 40 + command_argument_count()
  y = 0
  call add_rounded(1d30 * n, y, n)
  print '(es8.2)', y(n)
  call ieee_get_flag(ieee_invalid, raised)
  print '(l1)', raised
end program
