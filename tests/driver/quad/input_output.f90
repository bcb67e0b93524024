program input_output
  use checks
  implicit none
  type pair
    integer(1) :: tag
    real(16) :: x
    complex(16) :: z
  end type
  real(16) :: x(7), y(7), third
  complex(16) :: z, w
  type(pair) :: p
  character(400) :: text
  integer :: unit, length
  namelist /group/ y, w, p

  third = 1.0_16 / 3
  x = [third, -1e-4000_16 / 7, huge(x), tiny(x), nearest(0.0_16, 1.0), 1 + epsilon(x), 0.0_16]
  z = cmplx(third, -2e2000_16 * third, 16)

  write(text, '(f36.33)') third
  call check('f', text == ' 0.333333333333333333333333333333333')
  write(text, '(es42.33e4)') huge(x)
  call check('es', text == ' 1.189731495357231765085759326628007E+4932')
  write(text, '(e12.4, d12.4, en12.2, g12.4)') third, third, third, third
  call check('e, d, en and g', text == '  0.3333E+00  0.3333D+00  333.33E-03  0.3333')
  write(text, '(ru, f6.3, rd, f6.3)') third, third
  call check('rounding', text == ' 0.334 0.333')
  write(text, '(z32)') third
  call check('z', text == '3FFD5555555555555555555555555555')
  write(text, '(ex0.0)') third
  read(text, *) y(1)
  call check('ex', y(1) == third)
  text = '1.5q0 -inf nan'
  read(text, *) y(:3)
  call check('special input', y(1) == 1.5 .and. y(2) < -huge(y) .and. isnan(y(3)))

  call forget
  write(text, '(9es44.35e4)') x, z
  read(text, '(9es44.35e4)') y, w
  call check('formatted', all(x == y) .and. z == w)
  call forget
  write(text, '(*(g0, 1x))') x
  read(text, *) y
  call check('g0', all(x == y))

  call forget
  open(newunit=unit, status='scratch')
  write(unit, *) x, z, pair(1, third, z)
  rewind(unit)
  read(unit, *) y, w, p
  call compare('list-directed')
  rewind(unit)
  write(unit, group)
  call forget
  rewind(unit)
  read(unit, group)
  call compare('namelist')
  close(unit)

  call forget
  open(newunit=unit, status='scratch', form='unformatted')
  write(unit) x, z, pair(1, third, z)
  rewind(unit)
  read(unit) y, w, p
  call compare('unformatted')
  close(unit)

  open(newunit=unit, status='scratch', access='stream', convert='big_endian')
  write(unit) third, z
  read(unit, pos=1) text(:16), w
  call check('big-endian', text(:16) == char(63) // char(253) // repeat('U', 14) .and. w == z)
  inquire(iolength=length) third, z
  call check('iolength', length == 48)
  call finish
contains
  subroutine forget
    y = -1
    w = -1
    p = pair(0, -1, -1)
  end subroutine

  subroutine compare(name)
    character(*), intent(in) :: name
    call check(name, all(x == y) .and. z == w .and. p%x == third .and. p%z == z)
  end subroutine
end program
