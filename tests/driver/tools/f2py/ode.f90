module settings
  implicit none
  integer :: steps = 4
  real(8), allocatable :: history(:)
contains
  subroutine report(title)
    character(*), intent(in) :: title
    print '(a, *(1x, f0.2))', title, history
    flush (6)
  end subroutine
end module

! Euler's method, from 0 to 1.
subroutine solve(slope, start, finish)
  use settings, only: steps, history
  implicit none
  real(8), intent(in) :: start
  real(8), intent(out) :: finish
  real(8) :: slope, change, now
  external slope
  integer :: step
  finish = start
  history = [start]
  do step = 1, steps
    now = finish
    change = slope(now)
    finish = finish + change / steps
    history = [history, finish]
  end do
end subroutine
