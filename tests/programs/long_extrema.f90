! Extreme values of arrays that are long enough for vectors: NaNs, infinities, ties and the sign of zero.
module extrema
  use ieee_arithmetic
  implicit none
contains
  subroutine show(x)
    real(8) :: x(:, :)
    real(4) :: y(size(x))
    y = reshape(x, shape(y))
    print '(4(f5.1, 1x), *(i0, :, 1x))', maxval(x), minval(x), maxval(abs(y)), minval(-y), maxloc(x), minloc(x), &
      maxloc(y), minloc(y), maxloc(y, back=.true.), maxloc(x, dim=1)
    call running([x, x, x, x, x, x, x], 7 * size(x))
  end

  subroutine running(x, n)
    integer :: n, i
    real(8) :: x(n), first, second, third, fourth
    first = -0d0; second = x(1); third = 0; fourth = huge(x)
    do i = 1, n
      first = max(first, abs(x(i)))
      second = min(x(i), second)
      if (x(i) >= third) third = x(i)
      fourth = min(fourth, x(i) * 0)
    end do
    print '(4(f5.1, 1x), i0)', first, second, third, fourth, i
  end
end

use extrema
implicit none
real(8) :: x(40, 3), nan, infinity
integer :: counts(100), i
nan = ieee_value(nan, ieee_quiet_nan)
infinity = ieee_value(nan, ieee_positive_inf)
x = reshape([(mod(i * 17, 23) - 9, i = 1, 120)], shape(x))
call show(x)
call show(x(40:1:-1, :))
x(1, 1) = nan; x(7, 2) = nan
call show(x)
x(:, 1) = nan
call show(x)
x(33, 3) = infinity; x(30, 2) = -infinity
call show(x)
x = -1; x(29, 1) = -0d0; x(35, 1) = 0; x(2, 2) = 0
call show(x)
x = 1; x(29, 2) = 0; x(35, 2) = -0d0
call show(x)
x = -infinity; x(1:5, 1) = nan
call show(x)
counts = [(mod(i * 31, 47), i = 1, 100)]
print '(*(i0, :, 1x))', maxloc(counts), minloc(counts), maxloc(counts - 2 * counts(100:1:-1))
counts = -huge(i) - 1
print '(*(i0, :, 1x))', maxloc(counts), minloc(counts)
end
