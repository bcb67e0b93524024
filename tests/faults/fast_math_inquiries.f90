! flags: -ffast-math
! Under fast-math, questions about NaNs, infinities and zeros are answered rightly, even of values that
! the compiler sees being made. Every check is T.
module making
  implicit none
contains
  elemental real(8) function ratio(a, b)
    real(8), intent(in) :: a, b
    ratio = a / b
  end function
end module

module asking
  use ieee_arithmetic
  use making
  implicit none
contains
  subroutine of_arithmetic(zero, large)
    real(8), value :: zero, large
    real(8) :: nan, infinity
    nan = zero / zero
    infinity = large * large
    print '(*(l1))', ieee_is_nan(nan), isnan(infinity - infinity), ieee_is_nan(ratio(zero, zero)), &
      ieee_is_nan(sqrt(zero - 1)), ieee_is_nan(infinity * zero), .not. ieee_is_finite(infinity), &
      .not. ieee_is_normal(1 / zero), ieee_class(-infinity) == ieee_negative_inf, &
      ieee_class(nan) == ieee_quiet_nan, ieee_unordered(nan, zero), ieee_is_negative(-zero), &
      ieee_is_nan(real(nan, 2)), ieee_is_nan(real(nan, 3)), ieee_is_nan(real(nan, 4)), &
      ieee_is_nan(real(nan, 10)), .not. ieee_is_finite(real(infinity, 10)), &
      ieee_is_normal(real(large, 10)), ieee_is_nan(log(zero - 1)), ieee_is_nan(ieee_rint(nan))
  end subroutine

  subroutine of_extrema(x)
    real(4), value :: x
    real(4) :: nan
    nan = ieee_value(x, ieee_quiet_nan)
    print '(*(l1))', ieee_max_num(nan, x) == x, ieee_min_num(x, nan) == x, &
      ieee_max_num_mag(nan, x) == x, ieee_is_nan(ieee_max(x, nan)), ieee_is_nan(ieee_min_mag(nan, x)), &
      .not. ieee_quiet_eq(nan, nan), ieee_quiet_ne(nan, nan), .not. ieee_quiet_lt(nan, x)
  end subroutine

  subroutine of_others(x)
    real(4), value :: x
    real(4) :: nan
    nan = ieee_value(x, ieee_quiet_nan)
    print '(*(l1))', .not. ieee_signaling_eq(nan, nan), .not. ieee_signaling_le(nan, x), &
      ieee_is_nan(ieee_logb(nan)), ieee_is_nan(ieee_next_after(x, nan)), &
      ieee_copy_sign(x, ieee_value(x, ieee_negative_zero)) < 0, &
      ieee_value(x, ieee_positive_inf) > huge(x), nan /= nan
  end subroutine

  integer function count_missing(a, b)
    real(8), intent(in) :: a(:), b(:)
    count_missing = count(ieee_is_nan(ratio(a, b)))
  end function

  real(8) function sum_of_known(a)
    real(8), intent(in) :: a(:)
    sum_of_known = sum(a, mask=.not. ieee_is_nan(a))
  end function
end module

program fast_math_inquiries
  use asking
  implicit none
  real(8) :: a(100)
  integer :: i
  call of_arithmetic(0d0, 1d300)
  call of_arithmetic(0d0 + command_argument_count(), 1d300 + command_argument_count())
  call of_extrema(2.0)
  call of_others(2.0)
  call of_others(2.0 + command_argument_count())
  a = [(mod(i + command_argument_count(), 4), i = 1, 100)]
  print '(l1)', count_missing(a, a) == 25
  print '(2l1)', sum_of_known(ratio(a, a)) == 75, .not. ieee_is_finite(sum_of_known(1 / a))
end program
