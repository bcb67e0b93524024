! A recursion 10,000 deep through a procedure argument, with a temporary of three integers at each level, must fit a stack of 8 MiB.
module m
  implicit none
contains
  recursive subroutine visit(f, depth, v, s)
    interface
      recursive subroutine f(depth, v, s)
        integer :: depth, v(:), s
      end subroutine
    end interface
    integer :: depth, v(:), s
    if (depth < 0) print *, 'negative depth', depth
    call f(depth, v, s)
  end subroutine
  recursive subroutine down(depth, v, s)
    integer :: depth, v(:), s
    if (depth == 0) return
    call visit(down, depth - 1, mod(v + 1, 7), s)
    s = s + v(1)
  end subroutine
end module
program main
  use m
  implicit none
  integer :: s = 0
  call down(10000, [1, 2, 3], s)
  print '(i0)', s
end program
