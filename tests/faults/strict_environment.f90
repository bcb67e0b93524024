! Each way of using the floating-point environment makes the arithmetic that it can affect strict. Every
! check is T. The procedures under test are reached in different ways from the ones that use it.
module arithmetic
  implicit none
  type :: divider
  contains
    procedure, nopass :: apply => bound_quotient
  end type
contains
  pure real(8) function quotient(a, b)
    real(8), value :: a, b
    quotient = a / b
  end function

  real(8) function bound_quotient(a, b)
    real(8), intent(in) :: a, b
    real(8) :: third
    third = 1
    third = third / 3
    bound_quotient = a / b * third
  end function

  subroutine guarded(n, a, b, c)
    integer, intent(in) :: n
    real, intent(in) :: a(n), b(n)
    real, intent(inout) :: c(n)
    where (b > 0) c = sqrt(b) + a / b + int(1 / b) + log(b) + mod(a, b) + b**(-2)
  end subroutine
end module

module checks
  use arithmetic
  use ieee_arithmetic
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function fesetround(mode) bind(c)
      import
      integer(c_int), value :: mode
    end function
  end interface
contains
  subroutine set_up(mode)
    integer(c_int), value :: mode
    if (fesetround(mode) /= 0) error stop
  end subroutine

  ! Only its helper touches the mode. 2048 is FE_UPWARD on x86.
  logical function through_c(a, b)
    real(8), value :: a, b
    real(8) :: nearest, up
    nearest = a / b
    call set_up(2048)
    up = a / b
    call set_up(0)
    through_c = nearest < up
  end function

  logical function in_callees(a, b, object)
    real(8), value :: a, b
    class(divider), intent(in) :: object
    real(8) :: results(2, 3)
    integer :: k
    do k = 1, 2
      call ieee_set_rounding_mode(merge(ieee_down, ieee_up, k == 1))
      results(k, :) = [quotient(a, b), object%apply(a, a), internal()]
    end do
    in_callees = all(results(1, :) < results(2, :))
  contains
    real(8) function internal()
      internal = sqrt(b)
    end function
  end function

  logical function in_every_kind(i)
    integer(8), value :: i
    real(2) :: half(2)
    real(3) :: brain(2)
    real(4) :: single(2), converted(2), narrowed(2)
    real(10) :: long(2)
    complex(8) :: z(2)
    real(8) :: three
    integer :: k
    three = i
    do k = 1, 2
      call ieee_set_rounding_mode(merge(ieee_down, ieee_up, k == 1))
      half(k) = 1 / real(three, 2)
      brain(k) = 1 / real(three, 3)
      single(k) = 1 / real(three, 4)
      long(k) = 1 / real(three, 10)
      converted(k) = i * 123456789
      narrowed(k) = three + 2d0**(-40)
      z(k) = 1 / cmplx(three, 0, 8)
    end do
    in_every_kind = half(1) < half(2) .and. brain(1) < brain(2) .and. single(1) < single(2) &
      .and. long(1) < long(2) .and. converted(1) < converted(2) .and. narrowed(1) < narrowed(2) &
      .and. z(1)%re < z(2)%re
  end function

  logical function with_saved_state(a, b)
    real(8), value :: a, b
    type(ieee_modes_type) :: modes
    type(ieee_status_type) :: status
    real(8) :: results(4)
    call ieee_get_status(status)
    call ieee_set_rounding_mode(ieee_up)
    call ieee_get_modes(modes)
    results(1) = a / b
    call ieee_set_status(status)
    results(2) = a / b
    call ieee_set_modes(modes)
    results(3) = a / b
    with_saved_state = results(1) > results(2) .and. results(1) == results(3)
  end function

  logical function without_subnormals(x)
    real(8), value :: x
    real(8) :: gradual, abrupt, known
    known = tiny(x)
    gradual = x / 4
    call ieee_set_underflow_mode(.false.)
    abrupt = x / 4
    known = known / 4
    call ieee_set_underflow_mode(.true.)
    without_subnormals = gradual > 0 .and. abrupt == 0 .and. known == 0
  end function

  ! Neither an unused result nor a constant operand hides an exception, and none comes early.
  logical function flags_in_order()
    real(8) :: zero, large, unused
    logical :: seen(4)
    zero = 0
    large = huge(large)
    call ieee_get_flag(ieee_divide_by_zero, seen(1))
    unused = 1 / zero
    call ieee_get_flag(ieee_divide_by_zero, seen(2))
    call ieee_get_flag(ieee_overflow, seen(3))
    unused = large * large
    call ieee_get_flag(ieee_overflow, seen(4))
    flags_in_order = all(seen .eqv. [.false., .true., .false., .true.])
  end function

  logical function halts_nowhere(n)
    integer, value :: n
    real :: a(n), b(n), c(n)
    integer :: i
    a = 1
    b = [(mod(i, 3) - 1, i = 1, n)]
    c = 0
    call ieee_set_halting_mode(ieee_usual, .true.)
    call guarded(n, a, b, c)
    halts_nowhere = all(c == merge(4, 0, b > 0))
  end function

  logical function saturates(x)
    real(8), value :: x
    call ieee_set_rounding_mode(ieee_up)
    saturates = int(x) == huge(1) .and. int(-x, 8) == -huge(1_8) - 1 .and. int(x / x + 0.5d0) == 1 &
      .and. int(-x, 1) == -128 .and. nint(2.5d0 * (x / x)) == 3 .and. floor(-x / x / 2) == -1
  end function

  logical function small_integers_signal()
    real, volatile :: x(6) = [127.9, -128.9, 128., -129., 32767.9, 32768.]
    integer, volatile :: n(6)
    logical :: seen(6)
    integer :: k
    do k = 1, 6
      call ieee_set_flag(ieee_invalid, .false.)
      if (k <= 4) n(k) = int(x(k), 1)
      if (k > 4) n(k) = int(x(k), 2)
      call ieee_get_flag(ieee_invalid, seen(k))
    end do
    small_integers_signal = all(n == [127, -128, 127, -128, 32767, 32767]) &
      .and. all(seen .eqv. [.false., .false., .true., .true., .false., .true.])
  end function

  logical function rounds_as_told(x)
    real(8), value :: x
    rounds_as_told = ieee_rint(x, ieee_up) == 3 .and. ieee_rint(x, ieee_down) == 2 &
      .and. ieee_int(x, ieee_up) == 3 .and. ieee_int(x, ieee_to_zero) == 2
  end function
end module

program strict_environment
  use checks
  implicit none
  type(divider) :: object
  logical :: passed(10)
  passed(1) = through_c(1d0, 3d0)
  passed(2) = in_callees(1d0, 3d0, object)
  passed(3) = in_every_kind(3_8)
  passed(4) = with_saved_state(1d0, 3d0)
  passed(5) = without_subnormals(tiny(1d0))
  passed(6) = flags_in_order()
  passed(7) = halts_nowhere(100 + command_argument_count())
  passed(8) = saturates(1d30)
  passed(9) = rounds_as_told(2.25d0)
  passed(10) = small_integers_signal()
  print '(10l1)', passed
end program
