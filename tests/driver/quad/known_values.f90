! What gfortran 12 lacks or gets wrong, and so cannot be compared with it.
program known_values
  use checks
  use iso_fortran_env, only: real128, real_kinds
  implicit none
  real(real128), parameter :: pi = 4 * atan(1.0_16), e = exp(1.0_16)
  real(16), volatile :: one = 1, zero = 0
  real(16) :: infinity, least, a(2, 2)
  complex(16) :: z(2, 2)

  infinity = one / zero
  least = nearest(zero, one)
  call check('real_kinds', any(real_kinds == 16))
  call check_near('folded atan', pi, 3.14159265358979323846264338327950288_16)
  call check_near('folded exp', e, exp(one))

  call check_near('sinpi', sinpi(one / 6), 0.5_16)
  call check_near('cospi', cospi(one / 3), 0.5_16)
  call check_near('tanpi', tanpi(one / 4), 1.0_16)
  call check_near('asinpi', asinpi(one / 2), one / 6)
  call check_near('acospi', acospi(one / 2), one / 3)
  call check_near('atanpi', atanpi(one), 0.25_16)
  call check_near('atan2pi', atan2pi(one, -one), 0.75_16)

  call check_near('erfc_scaled(-9.25)', erfc_scaled(-9.25_16 * one), 2.88636735180853817731935067802962300e37_16)
  call check_near('erfc_scaled(11.5)', erfc_scaled(11.5_16 * one), 4.88765468959822764583509563502894103e-2_16)
  call check_near('erfc_scaled(100)', erfc_scaled(100 * one), 5.64161378298943290355645700695155072e-3_16)
  call check('erfc_scaled of infinities', erfc_scaled(infinity) == 0 .and. erfc_scaled(-infinity) > huge(one))
  call check('erfc_scaled of a NaN', isnan(erfc_scaled(infinity - infinity)))

  call check('exponent', exponent(least) == -16493 .and. exponent(infinity) == huge(0))
  call check('fraction', fraction(3 * least) == 0.75_16 .and. isnan(fraction(infinity)))
  call check('spacing', spacing(least) == tiny(one) .and. isnan(spacing(infinity)))
  call check('rrspacing', isnan(rrspacing(infinity)))
  call check('set_exponent', set_exponent(least, 1) == 1 .and. isnan(set_exponent(infinity, 1)))
  call check('scale', scale(least, 16494) == 1 .and. scale(one, -2_8**40) == 0)
  call check('mod', mod(one, infinity) == 1 .and. isnan(mod(infinity, one)))

  call check_near('norm2 of small numbers', norm2([3, 4] * 1e-4000_16 * one), 5e-4000_16)
  call check('norm2 of subnormal numbers', norm2([3, 4] * least) == 5 * least)
  call check('norm2 of infinities', norm2([infinity, one, infinity]) == infinity)
  call check('norm2 of a NaN', isnan(norm2([one, infinity - infinity])))

  call check('out_of_range', out_of_range(1e40_16 * one, 0.0) .and. .not. out_of_range(1e40_16 * one, 0d0))
  call check('out_of_range', out_of_range(127.5_16 * one, 0_1, .true.) .and. .not. out_of_range(127.5_16 * one, 0_1))
  call check('out_of_range', out_of_range(2.0_16**127 * one, 0_16) .and. .not. out_of_range(2.0_16**126 * one, 0_16))
  call check('out_of_range', .not. out_of_range(int(one, 16), one))
  call check('short reals', real(real(one / 3, 2), 16) == 1365 / 4096.0_16)
  call check('short reals', real(real(one / 3, 3), 16) == 171 / 512.0_16)
  call check('widest other real', abs(real(one / 3, selected_real_kind(18)) - one / 3) < 1e-19_16)

  a = reshape([1, 2, 3, 4] * (one + epsilon(one) * 4), [2, 2])
  z = cmplx(a, -a, 16)
  call check('reduce', reduce(a, add) == sum(a) .and. all(reduce(a, add, 2) == sum(a, 2)))
  call check('reduce by value', reduce(a, add_values) == sum(a) .and. all(reduce(a, add_values, 1) == sum(a, 1)))
  call check('complex reduce', reduce(z, add_complex) == sum(z) .and. all(reduce(z, add_complex, 2) == sum(z, 2)))
  call check('complex reduce by value', reduce(z, add_complex_values) == sum(z))
  call random_numbers
  call finish
contains
  pure real(16) function add(x, y)
    real(16), intent(in) :: x, y
    add = x + y
  end function

  pure real(16) function add_values(x, y)
    real(16), value :: x, y
    add_values = x + y
  end function

  pure complex(16) function add_complex(x, y)
    complex(16), intent(in) :: x, y
    add_complex = x + y
  end function

  pure complex(16) function add_complex_values(x, y)
    complex(16), value :: x, y
    add_complex_values = x + y
  end function

  subroutine random_numbers
    real(16) :: many(100, 100), first, again
    real(8) :: other
    integer, allocatable :: seed(:)
    integer :: length, bit
    call random_seed(size=length)
    allocate(seed(length))
    call random_seed(get=seed)
    call random_number(first)
    call random_seed(put=seed)
    call random_number(again)
    call check('the seed repeats', first == again)
    call random_seed(put=seed)
    call random_number(other)
    call random_number(again)
    call check('the kinds share a generator', first /= again .and. abs(first - other) < 1e-10)
    many = -1
    call random_number(many(::2, :))
    call check('a section', all(many(2::2, :) == -1) .and. all(many(::2, :) >= 0))
    call random_number(many)
    call check('the range', all(many >= 0 .and. many < 1))
    do bit = 0, 112
      call check('each bit', abs(count(btest(int(scale(many, 113), 16), bit)) - 5000) < 300)
    end do
  end subroutine
end program
