! Arithmetic in real(2) and real(3) links, and rounds to the nearest, with ties to even.
program short_reals
  use ieee_arithmetic
  implicit none
  real(3), volatile :: a, b
  real(2), volatile :: h
  complex(3), volatile :: z
  real(8), volatile :: d
  real(10), volatile :: e
  integer(8), volatile :: i
  integer(16), volatile :: k
  real(3) :: row(20)
  integer :: at

  a = 1.5
  b = 3
  print '(*(f0.7, :, 1x))', real([a + b, a - b, a * b, 1 / b, sqrt(b), -a, abs(-b), sign(a, -b), &
    max(a, b), a**2, anint(a), ieee_rint(a)])
  print '(3(i0, 1x), 2l1)', int(b), nint(a), floor(-a), a < b, a == b
  z = cmplx(a, b, 3)
  z = z * z / 2
  print '(f0.3, 1x, f0.3)', cmplx(z, kind=4)
  row = [(at * a, at = 1, 20)]
  print '(f0.1)', sum(real(row * b))
  h = a
  h = h * h + 1 / 1024.0_2
  a = h
  print '(f0.4, 1x, f0.4)', real(h), real(a)

  ! Just above a tie, by less than a narrower type can hold.
  d = 1 + 2d0**(-8) + 2d0**(-50)
  e = 1 + 2.0_10**(-8) + 2.0_10**(-62)
  i = 2_8**60 + 2_8**52 + 1
  k = -(2_16**120 + 2_16**112 + 1)
  print '(*(z4.4, :, 1x))', transfer([real(d, 3), real(e, 3), real(i, 3), real(k, 3), &
    real(i - 1, 3), real(-d * 1d-60, 3), real(d * 1d60, 3)], [0_2])
  print '(i0, a)', count([(misrounds(at), at = 0, int(z'7f7f'))]), ' misrounded'

  ! The product is a tie, and the addend, though far below it, decides.
  a = 1 + epsilon(a)
  b = tiny(b)
  h = 1 + epsilon(h)
  print '(*(z4.4, :, 1x))', transfer([ieee_fma(a, 1.5_3, -b), ieee_fma(a, 1.5_3, b), &
    ieee_fma(a, -1.5_3, b), ieee_fma(a, 1.5_3, 0 * b), ieee_fma(b, b, a)], [0_2]), &
    transfer(ieee_fma(h, 1.5_2, -transfer(1_2, h)), 0_2)
contains
  ! Values around the midpoint between the number with these bits and the next.
  logical function misrounds(bits)
    integer, intent(in) :: bits
    real(4) :: near(4)
    near = transfer(shiftl(bits, 16) + [0, 32767, 32768, 32769], near)
    misrounds = any(transfer(real(near, 3), [0_2]) /= bits + [0, 0, mod(bits, 2), 1]) &
      .or. any(transfer(real(-dble(near), 3), [0_2]) /= bits + [0, 0, mod(bits, 2), 1] - 32768)
  end function
end program
