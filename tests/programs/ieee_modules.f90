! The IEEE modules, which flang expands into LLVM's intrinsics and calls of the C library.
program ieee_modules
  use, intrinsic :: ieee_arithmetic
  implicit none
  real, volatile :: one = 1, three = 3, zero = 0, x
  real(8), volatile :: y = 2.5
  real(10), volatile :: e = -0.75
  real(2), volatile :: half = 1.5
  type(ieee_round_type) :: mode
  type(ieee_status_type) :: status
  logical :: flags(2), gradual
  real :: down, nan
  call ieee_get_status(status)
  call ieee_set_rounding_mode(ieee_down)
  x = one / three
  down = x
  call ieee_get_rounding_mode(mode)
  call ieee_set_rounding_mode(ieee_up)
  x = one / three
  print '(2l2)', mode == ieee_down, ieee_next_after(down, one) == x
  call ieee_set_status(status)

  call ieee_set_flag(ieee_all, .false.)
  x = one / zero
  call ieee_get_flag([ieee_divide_by_zero, ieee_invalid], flags)
  call ieee_get_underflow_mode(gradual)
  print '(3l2)', flags, gradual
  nan = ieee_value(one, ieee_quiet_nan)
  print '(*(l2))', ieee_is_nan(nan), ieee_is_finite(x), ieee_is_negative(e), ieee_is_normal(half), &
    ieee_unordered(nan, one), ieee_class(x) == ieee_positive_inf, ieee_class(-zero) == ieee_negative_zero, &
    ieee_quiet_lt(one, nan), ieee_signbit(e)
  print '(*(f7.2))', ieee_rint(y), ieee_rint(y, ieee_up), ieee_copy_sign(y, e), ieee_logb(y), &
    ieee_scalb(y, 3), ieee_rem(y, 2d0), ieee_fma(y, y, y), ieee_max_num(nan, one), ieee_min_mag(one, -three)
  print '(*(i0, :, 1x))', ieee_int(y, ieee_up), nint(y), nint(y, 8), floor(-y), ceiling(y), exponent(y)
  print '(*(f7.2))', anint(y), aint(y), fraction(y), modulo(-y, 2d0), mod(-y, 0.75d0), dim(y, 1d0), &
    sign(half, -half), half * half + 1, sqrt(half * 6), ieee_real(3, 8)
  call ieee_set_flag(ieee_all, .false.)
end program
