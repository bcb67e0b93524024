module called_from_c
  use iso_c_binding
  implicit none
  type, bind(c) :: single
    real(c_float128) :: x
  end type
  type, bind(c) :: mixed
    integer(c_signed_char) :: tag
    real(c_float128) :: x
    complex(c_float128_complex) :: z
  end type
contains
  ! Its last arguments do not fit in registers.
  real(c_float128) function fortran_sum(n, a, b, c, d, e, f, g, h, i, j) bind(c)
    integer(c_int), value :: n
    real(c_float128), value :: a, c, d, e, f, g, h, i, j
    real(c_double), value :: b
    fortran_sum = n + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j
  end function

  complex(c_float128_complex) function fortran_scale(z, x) bind(c)
    complex(c_float128_complex), value :: z
    real(c_float128), value :: x
    fortran_scale = z * x
  end function

  type(single) function fortran_single(s) bind(c)
    type(single), value :: s
    fortran_single = single(4 * s%x)
  end function

  type(mixed) function fortran_mixed(m) bind(c)
    type(mixed), value :: m
    fortran_mixed = mixed(m%tag + 1, m%z%im, cmplx(m%x, m%z%re, 16))
  end function
end module

program with_c
  use called_from_c
  use checks
  implicit none
  procedure(fortran_sum), bind(c) :: c_sum
  procedure(fortran_scale), bind(c) :: c_scale
  procedure(fortran_single), bind(c) :: c_single
  procedure(fortran_mixed), bind(c) :: c_mixed
  interface
    real(c_long_double) function c_long_double_third(x) bind(c)
      import
      real(c_long_double), value :: x
    end function
  end interface
  real(16), parameter :: x(9) = 1.0_16 / [3, 7, 11, 13, 17, 19, 23, 29, 31]
  complex(16), parameter :: z = cmplx(x(2), x(3), 16)
  type(single) :: s
  type(mixed) :: m

  call check_near('reals', c_sum(5, x(1), 0.5d0, x(2), x(3), x(4), x(5), x(6), x(7), x(8), x(9)), &
    -(6 + sum(x * [2, 3, 4, 5, 6, 7, 8, 9, 20])))
  call check('complex', c_scale(z, x(1)) == -8 * z * x(1))
  s = c_single(single(x(1)))
  call check('a structure of one real', s%x == -8 * x(1))
  m = c_mixed(mixed(4, x(1), z))
  call check('a mixed structure', m%tag == 5 .and. m%x == x(3) .and. m%z == -cmplx(2 * x(1), x(2), 16))
  call check('long double', c_long_double_third(1.0_c_long_double) == 1.0_c_long_double / 3)
  call finish
end program
