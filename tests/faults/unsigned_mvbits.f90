! flags: -funsigned
! mvbits works on unsigned arguments, although flang prints ill-typed FIR for it.
program unsigned_mvbits
  implicit none
  unsigned(1) :: bytes(2)
  unsigned :: word
  unsigned(8) :: long
  integer :: four, none
  none = command_argument_count()
  four = 4 + none
  bytes = [255u_1, 0u_1]
  call mvbits(160u_1, four, four, bytes, none)
  word = 4294967295u
  call mvbits(0u, 0, 8, word, 8)
  call mvbits(0u, 0, 0, word, 3)
  call mvbits(0u, 0, 0, word, four)
  call mvbits(0u, 0, none, word, 3)
  long = 1u_8
  call mvbits(long, 0, 1 + none, long, 63)
  print '(2(z2.2, 1x), z8, 1x, z16)', bytes, word, long
  call mvbits(2147483649u, 0, 32, word, 0)
  print '(z8)', word
end program
