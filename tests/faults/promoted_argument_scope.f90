! LLVM must not move the load of v, with its alias scopes, to the recursive call.
program p
  implicit none
  integer :: a(100), k
  k = command_argument_count()
  call rec(a, 20+k, 7+k, 3+k, 3+k, 1+k)
contains
  recursive subroutine rec(x, n, v, j, m, depth)
    integer :: x(*), v
    integer, value :: n, j, m, depth
    integer :: i, w, t(100)
    w = v
    do i = 1, n
      x(i) = w + i
    end do
    if (depth == 0) then
      print *, w
      return
    end if
    x(m) = 1000 + x(j)
    call rec(t, n, x(j), j, m, depth-1)
  end subroutine
end
