! A product in parentheses, and an integer power, are rounded before the next addition. With x
! = 1 + 2**-30, the square rounds to y, so each difference is zero. A fused one would be 2**-60.
! flags: -march=native
program parentheses_and_powers
  implicit none
  real(8), volatile :: x, y
  real(8) :: xs(40), ys(40)
  x = 1 + 2d0**(-30)
  y = 1 + 2d0**(-29)
  xs = x
  ys = y
  print '(*(l2))', (x * x) - y == 0, y + (-x * x) == 0, x**2 - y == 0, (x**2d0) - y == 0
  print '(*(l2))', all((xs * xs) - ys == 0), all(xs**2 - ys == 0), -(x * x) + y == 0, y + (-x**2) == 0
end
