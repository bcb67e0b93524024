! flags: -ffast-math
! Under fast-math, the procedures of ieee_arithmetic still treat a NaN as a NaN, so the program
! prints what it does at -O0.
program fast_math_ieee
  use ieee_arithmetic
  implicit none
  real(8), volatile :: sensor
  real(8) :: reading
  sensor = ieee_value(1d0, ieee_quiet_nan)
  reading = sensor
  print '(l1)', ieee_is_nan(reading)
  print '(l1)', ieee_unordered(reading, 1d0)
  print '(f4.1)', ieee_min_num_mag(2d0, reading)
  print '(f4.1)', ieee_min_num_mag(reading, -3d0)
  call infinite_root()
  call strictly()
contains
  subroutine infinite_root()
    real, volatile :: zero
    zero = 0
    print '(l1)', ieee_class(1 / sqrt(zero)) == ieee_positive_inf
  end subroutine

  ! The short formulas for these would overflow.
  subroutine strictly()
    complex, volatile :: z
    complex(8), volatile :: w
    complex(10), volatile :: e
    real, volatile :: x, seven
    logical :: raised(3)
    z = (1e30, 1e30)
    w = (1d300, 1d300)
    e = (1e4000_10, 1e4000_10)
    x = 2.0**100
    seven = 7
    z = z / z
    w = w / w
    e = e / e
    x = mod(x, seven)
    call ieee_get_flag(ieee_usual, raised)
    print '(7f4.1, l2)', z, w, e, x, any(raised)
  end subroutine
end program
