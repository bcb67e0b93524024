! Prints a line for each result: a name, the numbers of the arguments, and the value or its parts.
module results
  implicit none
  integer :: i = 0, j = 0
  interface show
    module procedure show_real, show_complex, show_integer, show_logical
  end interface
contains
  impure elemental subroutine show_real(name, x)
    character(*), intent(in) :: name
    real(16), intent(in) :: x
    print '(a, ":", i0, ":", i0, 1x, es46.35e4)', name, i, j, x
  end subroutine
  impure elemental subroutine show_complex(name, z)
    character(*), intent(in) :: name
    complex(16), intent(in) :: z
    print '(a, ":", i0, ":", i0, 2(1x, es46.35e4))', name, i, j, z
  end subroutine
  impure elemental subroutine show_integer(name, n)
    character(*), intent(in) :: name
    integer, intent(in) :: n
    call show_wide(name, int(n, 16))
  end subroutine
  impure elemental subroutine show_wide(name, n)
    character(*), intent(in) :: name
    integer(16), intent(in) :: n
    print '(a, ":", i0, ":", i0, 1x, i0)', name, i, j, n
  end subroutine
  impure elemental subroutine show_logical(name, holds)
    character(*), intent(in) :: name
    logical, intent(in) :: holds
    call show(name, merge(1, 0, holds))
  end subroutine
end module

program intrinsics
  use results
  implicit none
  real(16), volatile :: reals(24) = [0.0_16, -0.0_16, 1.0_16, -1.0_16, 0.5_16, -2.5_16, 0.1_16, &
    -0.7_16, 1.0_16 / 3, 1 - epsilon(1.0_16) / 2, 1 + epsilon(1.0_16), 3.7_16, -9.3_16, 26.9_16, &
    99.9_16, 123.456_16, -1.0e-20_16, 12345678901.5_16, -1.2345678901234567890123456789e30_16, &
    1.0e-3000_16, 1.0e3000_16, tiny(1.0_16), huge(1.0_16), -huge(1.0_16)]
  complex(16), volatile :: complexes(8) = [(0.3_16, 0.4_16), (-1.7_16, 2.9_16), (5.1_16, -0.01_16), &
    (0.0_16, 0.7_16), (-0.6_16, 0.0_16), (-3.0_16, -4.0_16), (1.0e-30_16, 1.0e-31_16), &
    (1.0e3000_16, -2.0e3000_16)]
  integer, volatile :: powers(7) = [0, 1, 2, -3, 7, 20000, -16400]

  do i = 1, size(reals)
    j = 0
    call of_real(reals(i))
    do j = 1, size(reals)
      call of_two_reals(reals(i), reals(j))
    end do
    do j = 1, size(powers)
      call of_real_and_integer(reals(i), powers(j))
    end do
  end do
  do i = 1, size(complexes)
    j = 0
    call of_complex(complexes(i))
    do j = 1, size(complexes)
      call of_two_complexes(complexes(i), complexes(j))
    end do
  end do
  i = 0
  j = 0
  call of_arrays(reshape(reals(5:16), [3, 4]), reshape(complexes(1:6), [3, 2]), powers(3))
  call inquiries(reals(1), powers(2))
contains
  subroutine of_real(x)
    real(16), value :: x
    call show('abs', abs(x))
    call show('negate', -x)
    call show('aint', aint(x))
    call show('anint', anint(x))
    call show('asinh', asinh(x))
    call show('atan', atan(x))
    call show('cos', cos(x))
    call show('sin', sin(x))
    call show('tan', tan(x))
    call show('cosh', cosh(x))
    call show('sinh', sinh(x))
    call show('tanh', tanh(x))
    call show('exp', exp(x))
    call show('erf', erf(x))
    call show('erfc', erfc(x))
    ! gfortran's loses digits as the square of the argument grows, until it changes to a series.
    if (abs(x) < 4 .or. x > 12) call show('erfc_scaled', erfc_scaled(x))
    call show('exponent', exponent(x))
    call show('fraction', fraction(x))
    call show('spacing', spacing(x))
    call show('rrspacing', rrspacing(x))
    call show('nearest', [nearest(x, 1.0), nearest(x, -1.0_16)])
    call show('bessel_j0', bessel_j0(x))
    call show('bessel_j1', bessel_j1(x))
    call show('bessel_jn', bessel_jn(3, x))
    call show('atand', atand(x))
    call show('real', [real(real(x, 4), 16), real(real(x, 8), 16), real(dble(x), 16)])
    call show('cmplx', cmplx(x, kind=16))
    call show_wide('transfer', transfer(x, 0_16))
    if (abs(x) <= 1) then
      call show('acos', acos(x))
      call show('asin', asin(x))
      call show('atanh', atanh(x))
      call show('acosd', acosd(x))
      call show('asind', asind(x))
    end if
    if (x >= 1) call show('acosh', acosh(x))
    if (x >= 0) call show('sqrt', sqrt(x))
    if (x > 0) then
      call show('log', log(x))
      call show('log10', log10(x))
      call show('bessel_y0', bessel_y0(x))
      call show('bessel_y1', bessel_y1(x))
      call show('bessel_yn', bessel_yn(2, x))
    end if
    if (x > 0 .or. x /= aint(x)) then
      call show('gamma', gamma(x))
      call show('log_gamma', log_gamma(x))
    end if
    if (x >= 0.1_16 .and. x < 5) then
      call show('bessel_jn_range', bessel_jn(1, 4, x))
      call show('bessel_yn_range', bessel_yn(0, 3, x))
    end if
    if (x == 0) call show('bessel_jn_range', bessel_jn(0, 2, x))
    if (abs(x) < 30) then
      call show('cosd', cosd(x))
      call show('sind', sind(x))
      call show('tand', tand(x))
    end if
    if (abs(x) < 125) then
      call show('int', [int(x), int(int(x, 1)), int(int(x, 2))])
      call show('nint', [nint(x), int(nint(x, 1)), int(nint(x, 2))])
      call show('floor', floor(x))
      call show('ceiling', ceiling(x))
      call show('real', [real(int(x), 16), real(int(x, 1), 16)])
    end if
    if (abs(x) < 1e18_16) then
      call show_wide('int', int(int(x, 8), 16))
      call show_wide('nint', int(nint(x, 8), 16))
      call show_wide('floor', int(floor(x, 8), 16))
      call show_wide('ceiling', int(ceiling(x, 8), 16))
      call show('real', real(int(x, 8), 16))
    end if
    if (abs(x) < 1e38_16) then
      call show_wide('int', int(x, 16))
      call show_wide('nint', nint(x, 16))
      call show_wide('floor', floor(x, 16))
      call show_wide('ceiling', ceiling(x, 16))
      call show('real', real(int(x, 16), 16))
    end if
  end subroutine

  subroutine of_two_reals(x, y)
    real(16), value :: x, y
    call show('add', x + y)
    call show('subtract', x - y)
    call show('multiply', x * y)
    call show('divide', x / y)
    call show('compare', [x < y, x <= y, x == y, x /= y, x >= y, x > y])
    call show('dim', dim(x, y))
    call show('hypot', hypot(x, y))
    call show('sign', sign(x, y))
    call show('merge', merge(x, y, i < j))
    call show('cmplx', cmplx(x, y, 16))
    if (x > 0) call show('power', x**y)
    if (x /= 0 .or. y /= 0) then
      call show('max', max(x, y))
      call show('min', min(x, y))
      call show('atan2', atan2(x, y))
      call show('atan2d', atan2d(x, y))
    end if
    if (y /= 0) then
      call show('mod', mod(x, y))
      call show('modulo', modulo(x, y))
    end if
  end subroutine

  subroutine of_real_and_integer(x, n)
    real(16), value :: x
    integer, value :: n
    call show('scale', [scale(x, n), scale(x, int(n, 8))])
    call show('set_exponent', set_exponent(x, n))
    if (abs(n) < 10) call show('integer_power', [x**n, x**int(n, 8), x**int(n, 2)])
  end subroutine

  subroutine of_complex(z)
    complex(16), value :: z
    call show('complex_abs', abs(z))
    call show('aimag', [aimag(z), z%im])
    call show('real', [real(z), z%re])
    call show('conjg', conjg(z))
    call show('complex_negate', -z)
    call show('complex_sqrt', sqrt(z))
    call show('complex_log', log(z))
    call show('complex_acos', acos(z))
    call show('complex_asin', asin(z))
    call show('complex_atan', atan(z))
    call show('complex_acosh', acosh(z))
    call show('complex_asinh', asinh(z))
    call show('complex_atanh', atanh(z))
    if (abs(z) > 10) return
    call show('cmplx', [cmplx(cmplx(z, kind=4), kind=16), cmplx(cmplx(z, kind=8), kind=16)])
    call show('complex_exp', exp(z))
    call show('complex_cos', cos(z))
    call show('complex_sin', sin(z))
    call show('complex_tan', tan(z))
    call show('complex_cosh', cosh(z))
    call show('complex_sinh', sinh(z))
    call show('complex_tanh', tanh(z))
    ! The sign of a zero depends on the order of the products, so it is dropped.
    call show('complex_integer_power', [z**powers(1:5), z**int(powers(1:5), 8), z**2] + cmplx(reals(1), reals(1), 16))
    call show('complex_real_power', z**reals(7))
  end subroutine

  subroutine of_two_complexes(z, w)
    complex(16), value :: z, w
    call show('complex_add', z + w)
    call show('complex_subtract', z - w)
    call show('complex_divide', z / w)
    call show('complex_compare', [z == w, z /= w])
    if (max(abs(z), abs(w)) > 10) return
    call show('complex_multiply', z * w)
    if (abs(z) > 0.1_16) call show('complex_power', z**w)
  end subroutine

  subroutine of_arrays(a, z, two)
    real(16), intent(in) :: a(:, :)
    complex(16), intent(in) :: z(:, :)
    integer, value :: two
    real(16) :: cube(2, 3, 2)
    real(16), allocatable :: copy(:, :)
    cube = reshape(a, shape(cube))
    call show('sum', [sum(a), sum(a, two), sum(a, a > 0), sum(a, 1, a > 0)])
    call show('product', [product(a), product(a, two), product(a, a > 0)])
    call show('maxval', [maxval(a), maxval(a, two), maxval(a, a < 0)])
    call show('minval', [minval(a), minval(a, two), minval(a, a > 0)])
    call show('maxloc', [maxloc(a), maxloc(a, two), maxloc(a, a < 0), maxloc(a, back=two > 0)])
    call show('minloc', [minloc(a), minloc(a, two), minloc(a, a > 0), minloc(a, back=two > 0)])
    call show('findloc', [findloc(a, a(2, 3)), findloc(a, a(2, 3), two), findloc(a, 0.5_16)])
    call show('findloc', [findloc(z, z(2, 2)), findloc(z, z(2, 2), two)])
    call show('norm2', [norm2(a), norm2(a, 1), norm2(a, two), norm2(a(2, :), 1), norm2(a(:, :0))])
    call show('norm2', [norm2(cube, 1), norm2(cube, two), norm2(cube(2:1:-1, ::2, :), 3)])
    call show('norm2', [norm2(a * 1e4000_16), norm2(a(:0, :), 1)])
    call show('norm2', shape(norm2(a(:0, :), two)))
    call show('dot_product', [dot_product(a(:, 1), a(:, 2)), dot_product(a(:, 1), real(a(:, 2), 8))])
    call show('matmul', [matmul(a, transpose(a)), matmul(transpose(a), a), matmul(a, a(1, :))])
    call show('matmul', [matmul(a(:, 1), a), matmul(a, int(a(1, :))), matmul(real(a, 4), a(1, :))])
    call show('cshift', [cshift(a, 1, two), cshift(a(:, 1), two)])
    call show('eoshift', [eoshift(a, 1, dim=two), eoshift(a, -1, a(1, 1))])
    call show('pack', pack(a, a > 0))
    call show('unpack', [unpack(a(:, 1), a > 10, a)])
    call show('spread', [spread(a(:, 1), two, two)])
    call show('reshape', [reshape(a, [two, 7], [a(1, 1)], [2, 1])])
    call show('complex_sum', [sum(z), sum(z, two), sum(z, z%re > 0)])
    call show('complex_product', [product(z), product(z, two)])
    call show('complex_dot_product', [dot_product(z(:, 1), z(:, 2)), dot_product(a(:, 1), z(:, 2))])
    call show('complex_matmul', [matmul(z, transpose(z)), matmul(transpose(a), z)])
    call show('complex_eoshift', [eoshift(z, 1, dim=two)])
    allocate(copy, source=a)
    where (copy < 0) copy = -2 * copy
    call show('where', [copy])
  end subroutine

  subroutine inquiries(x, one)
    real(16), value :: x
    integer, value :: one
    real(16) :: time
    call show('digits', digits(x))
    call show('epsilon', epsilon(x))
    call show('huge', huge(x))
    call show('tiny', tiny(x))
    call show('kind', kind(x))
    call show('maxexponent', maxexponent(x))
    call show('minexponent', minexponent(x))
    call show('precision', precision(x))
    call show('radix', radix(x))
    call show('range', range(x))
    call show('storage_size', [storage_size(x), storage_size(complexes)])
    call show('selected_real_kind', [selected_real_kind(33), selected_real_kind(19 * one), &
      selected_real_kind(33 * one, 4931), selected_real_kind(34 * one)])
    call cpu_time(time)
    call show('cpu_time', time >= 0 .and. time < 1000)
  end subroutine
end program
