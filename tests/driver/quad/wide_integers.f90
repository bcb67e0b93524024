! flang's lowering computes these with fewer than 128 bits.
program wide_integers
  use checks
  implicit none
  integer(16), volatile :: three = 3, seventy = 70, many = 2_16**40
  real(16), volatile :: one = 1
  integer :: n
  n = int(seventy)
  call check('power', three**seventy == 2503155504993241601315571986085849_16)
  call check('constant base', 1000_16**(n / 7) == 1000000000000000000000000000000_16)
  call check('constant exponent', (three - 3)**256 == 0 .and. (-three)**(-1) == 0)
  call check('array', all([three, 300_16]**three == [27, 27000000]))
  call check('real base', 0.5**many == 0 .and. 2.0d0**seventy == scale(1d0, 70) .and. (one / 2)**many == 0)
  call check('complex base', (0.0, 0.5)**many == 0 .and. (0d0, 1d0)**(many + 3) == (0, -1))
  call check('nint', nint(real(2.0**70 * one), 16) == 2_16**70 .and. nint(dble(-2.5 * one), 16) == -3)
  call check('nint', nint(real(2.0**70 * one, selected_real_kind(18)), 16) == 2_16**70)
  call check('nint', nint(2**100_16 * one + 0.5_16, 16) == 2**100_16 + 1)
  call finish
end program
