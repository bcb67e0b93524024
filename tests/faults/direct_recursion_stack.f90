! A procedure that calls itself 10,000 deep, and assigns one short pointer array to another at each level, must fit a stack of 8 MiB.
module m
  implicit none
contains
  recursive subroutine down(depth, p, q, s)
    integer, intent(in) :: depth
    integer, pointer, intent(in) :: p(:), q(:)
    integer, intent(inout) :: s
    if (depth == 0) return
    p = q
    call down(depth - 1, p, q, s)
    s = s + p(1)
  end subroutine
end module
program main
  use m
  implicit none
  integer, target :: a(4) = [1, 2, 3, 4]
  integer :: s = 0
  call down(10000, a(1:4), a(4:1:-1), s)
  print '(i0)', s
end program
