! flags: -frounding-math -ffast-math
! The flag makes code strict even with -ffast-math. Its modes are set where the compiler cannot see.
program strict_by_flag
  implicit none
  interface
    subroutine round_up_and_trap() bind(c)
    end subroutine
  end interface
  real(8) :: one, nearest, up, x(100), y(100)
  integer :: i
  one = 1
  x = [(mod(i + command_argument_count(), 2), i = 1, 100)]
  y = 0
  nearest = one / 3
  call round_up_and_trap()
  up = one / 3
  where (x /= 0) y = 2 / x
  print '(l1, 1x, i0)', nearest < up, nint(sum(y))
end program
