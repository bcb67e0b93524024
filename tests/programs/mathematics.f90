! Powers, complex arithmetic and special functions in each kind, on values hidden from the compiler.
program mathematics
  implicit none
  integer, volatile :: n(-3:3) = [-3, -2, -1, 0, 1, 2, 3]
  integer(1), volatile :: tiny = 3
  integer(8), volatile :: long = 5000000001_8
  real, volatile :: x = 0.5
  real(8), volatile :: y = 1.5
  real(10), volatile :: e = 1.25
  complex, volatile :: a = (1, 2), b = (3, -4)
  complex(8), volatile :: c = (0.5, -1.5), d = (2, 1), vast = (1d300, 1d300)
  complex(10), volatile :: w = (1, 1)
  integer :: i
  do i = -3, 3
    if (i /= 0) print '(*(i0, :, 1x))', n(i)**n
  end do
  print '(*(i0, :, 1x))', n(0)**n(0:), tiny**(tiny + 1_1), n(-1)**long, n(3)**5
  print '(*(f10.5))', x**n, y**int(n, 8), (-1d0 * n(1))**long, x**long, e**int(n(-2), 8)
  print '(*(f10.5))', y**2, y**7, y**0.5d0, y**0.75d0, y**3d0, y**y, x**tiny
  print '(*(f10.5))', erf(x), erfc(x), asinh(x), acosh(x + 1), atanh(x), gamma(x), hypot(x, 2 * x)
  print '(*(f16.12))', erf(y), erfc(y), asinh(y), acosh(y), atanh(y - 1), bessel_j1(y)
  print '(*(f9.4))', a + b, a - b, a * b, a / b, -a, conjg(b), abs(b)
  print '(*(f9.4))', a**n(3), a**n(-2), a**int(n(2), 8), a**b / 100, a**2, a**5
  print '(*(f15.10))', c * d, c / d, c**n(3), c**int(n(-1), 8), c**d, c**y, vast / (2 * vast)
  print '(*(f15.10))', sqrt(c), exp(c), log(c), sin(c), cos(c), tanh(c), asin(c)
  print '(*(f22.17))', w * (2, 3), w / (2, 3), w**n(3), -w
  print '(*(l2))', a == b, a /= b, a == cmplx(1, 2), c /= cmplx(0.5d0, y, 8), w == conjg(w)
  print '(*(f9.4))', cmplx(c), cmplx(a, kind=8), real(w), aimag(d)
end program
