! `K` is the kind under test, and `OTHER` is the kind that it is mixed with.
program ieee
  use checks
  use ieee_arithmetic
  implicit none
  real(K), volatile :: one = 1, zero = 0, three = 3, result
  real(OTHER), volatile :: two = 2
  real(K) :: infinity, nan, least
  logical :: raised, usual(3)

  infinity = ieee_value(one, ieee_positive_inf)
  nan = ieee_value(one, ieee_quiet_nan)
  least = tiny(one) * epsilon(one)
  call support
  call classes
  call functions
  call comparisons
  call rounding
  call flags
  call finish
contains
  subroutine support
    call check('support', ieee_support_datatype(one) .and. ieee_support_inf(one) .and. &
      ieee_support_nan(one) .and. ieee_support_subnormal(one) .and. ieee_support_divide(one) .and. &
      ieee_support_sqrt(one) .and. ieee_support_io(one))
    call check('support of rounding', ieee_support_rounding(ieee_up, one))
    call check('support of flags', ieee_support_flag(ieee_overflow, one))
    call check('selected kind', ieee_selected_real_kind(precision(one) * int(one)) == K)
  end subroutine

  subroutine classes
    type(ieee_class_type), parameter :: each(10) = [ieee_signaling_nan, ieee_quiet_nan, &
      ieee_negative_inf, ieee_negative_normal, ieee_negative_subnormal, ieee_negative_zero, &
      ieee_positive_zero, ieee_positive_subnormal, ieee_positive_normal, ieee_positive_inf]
    real(K) :: x(10)
    integer :: at
    x = ieee_value(one, each)
    call check('class', all(ieee_class(x) == each))
    call check('class', all(ieee_class([-one, -zero, least, one / zero]) == each([4, 6, 8, 10])))
    call check('is_nan', all(ieee_is_nan(x) .eqv. [(at <= 2, at = 1, 10)]))
    call check('is_finite', all(ieee_is_finite(x) .eqv. [(at > 3 .and. at < 10, at = 1, 10)]))
    call check('is_negative', all(ieee_is_negative(x) .eqv. [(at > 2 .and. at < 7, at = 1, 10)]))
    call check('is_normal', all(ieee_is_normal(x) .eqv. [(any(at == [4, 6, 7, 9]), at = 1, 10)]))
    call check('signbit', all(ieee_signbit(x(3:)) .eqv. [(at < 7, at = 3, 10)]))
  end subroutine

  subroutine functions
    real(K) :: above
    above = one + epsilon(one)
    call check('copy_sign', ieee_copy_sign(above, -zero) == -above)
    call check('mixed copy_sign', ieee_copy_sign(above, -two) == -above .and. ieee_copy_sign(two, -one) == -2)
    call check('fma', ieee_fma(above, above, -(one + 2 * epsilon(one))) == epsilon(one)**2)
    call check('logb', ieee_logb(three) == 1 .and. ieee_logb(least) == minexponent(one) - digits(one))
    call check('logb', ieee_logb(zero) == -infinity .and. ieee_logb(-infinity) == infinity)
    call check('next_up', ieee_next_up(one) == above .and. ieee_next_up(zero) == least)
    call check('next_down', ieee_next_down(above) == 1 .and. ieee_next_down(infinity) == huge(one))
    call check('next_after', ieee_next_after(one, three) == above .and. ieee_next_after(one, one) == 1)
    call check('mixed next_after', ieee_next_after(one, two) == above)
    call check('mixed next_after', ieee_next_after(two, 2 * above) == nearest(two, 1.0))
    call check('rem', ieee_rem(5 * one, three) == -1 .and. ieee_rem(above, one) == epsilon(one))
    call check('mixed rem', ieee_rem(three * above, two) == three * above - 4 .and. ieee_rem(two, three) == -1)
    call check('rint', ieee_rint(2.5 * one) == 2 .and. ieee_rint(above, ieee_up) == 2)
    call check('rint', ieee_rint(-above, ieee_to_zero) == -1 .and. ieee_rint(-above, ieee_down) == -2)
    call check('scalb', ieee_scalb(above, 3) == 8 * above .and. ieee_scalb(one, 100000_8) == infinity)
    call check('int', ieee_int(above, ieee_up) == 2 .and. ieee_int(-above, ieee_down, 8) == -2)
    call check('wide int', ieee_int(2.0_K**100 * one, ieee_nearest, 16) == 2_16**100)
    call check('real', ieee_real(two, K) == 2 .and. ieee_real(three, OTHER) == 3 .and. ieee_real(int(three), K) == 3)
    call check('max', ieee_max(one, above) == above .and. ieee_is_nan(ieee_max(one, nan)))
    call check('min', ieee_min(one, above) == 1 .and. ieee_signbit(ieee_min(zero, -zero)))
    call check('max_mag', ieee_max_mag(one, -above) == -above .and. ieee_min_mag(one, -above) == 1)
    call check('max_num', ieee_max_num(nan, one) == 1 .and. ieee_min_num(above, nan) == above)
    call check('max_num_mag', ieee_max_num_mag(-three, one) == -3 .and. ieee_min_num_mag(nan, -one) == -1)
  end subroutine

  subroutine comparisons
    call check('unordered', ieee_unordered(nan, one) .and. .not. ieee_unordered(one, infinity))
    call check('mixed unordered', ieee_unordered(two, nan) .and. .not. ieee_unordered(one, two))
    call ieee_set_flag(ieee_all, .false.)
    call check('quiet', ieee_quiet_eq(one, one) .and. ieee_quiet_ne(one, nan) .and. &
      ieee_quiet_lt(one, three) .and. ieee_quiet_le(one, one) .and. ieee_quiet_gt(three, one))
    call check('quiet', .not. ieee_quiet_ge(nan, one))
    call ieee_get_flag(ieee_invalid, raised)
    call check('quiet comparisons raise nothing', .not. raised)
    call check('signaling', ieee_signaling_eq(one, one) .and. ieee_signaling_ne(one, three) .and. &
      ieee_signaling_lt(one, three) .and. ieee_signaling_le(one, one) .and. ieee_signaling_gt(three, one))
    call check('signaling', .not. ieee_signaling_ge(nan, one))
    call ieee_get_flag(ieee_invalid, raised)
    call check('signaling comparisons raise invalid', raised)
  end subroutine

  subroutine rounding
    type(ieee_round_type) :: mode
    real(K), volatile :: up, down
    call ieee_set_rounding_mode(ieee_up)
    call ieee_get_rounding_mode(mode)
    call check('the mode', mode == ieee_up)
    up = one / three
    call check('rint upwards', ieee_rint(up) == 1)
    call ieee_set_rounding_mode(ieee_down)
    down = one / three
    call ieee_set_rounding_mode(ieee_to_zero)
    result = -one / three
    call ieee_set_rounding_mode(ieee_nearest)
    call check('up and down', up == nearest(down, 1.0))
    call check('to zero', result == -down)
  end subroutine

  subroutine flags
    type(ieee_status_type) :: status
    call ieee_set_flag(ieee_all, .false.)
    result = one + three
    call ieee_get_flag(ieee_inexact, raised)
    call check('exact', .not. raised)
    result = one / three
    call ieee_get_flag(ieee_inexact, raised)
    call check('inexact', raised)
    result = one / zero
    call ieee_get_flag(ieee_divide_by_zero, raised)
    call check('divide_by_zero', raised)
    result = huge(one) * three
    call ieee_get_flag(ieee_overflow, raised)
    call check('overflow', raised)
    result = tiny(one) / three
    call ieee_get_flag(ieee_underflow, raised)
    call check('underflow', raised)
    result = zero / zero
    call ieee_get_flag(ieee_invalid, raised)
    call check('invalid', raised)
    call ieee_get_status(status)
    call ieee_set_flag(ieee_all, .false.)
    call ieee_get_flag(ieee_invalid, raised)
    call check('cleared', .not. raised)
    result = spacing(zero) + fraction(nan) + exponent(infinity) + modulo(-one, three)
    call ieee_get_flag(ieee_usual, usual)
    call check('the model functions raise nothing', .not. any(usual))
    call ieee_set_status(status)
    call ieee_get_flag(ieee_invalid, raised)
    call check('restored', raised)
    call ieee_set_flag(ieee_all, .false.)
  end subroutine
end program
