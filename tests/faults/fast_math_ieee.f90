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
end program
