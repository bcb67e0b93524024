! A recursion 10,000 deep fits a stack of 8 MiB when it goes through another file, has automatic
! arrays and strings, or calls a procedure with a large frame at each level.
module steps
  implicit none
contains
  integer function checksum(v)
    integer, intent(in) :: v(:)
    integer :: table(200), i
    table = [(i, i = 1, 200)]
    checksum = table(v(1) + 1)
  end function
  subroutine shift(p, q)
    integer, pointer, intent(in) :: p(:), q(:)
    p = q
  end subroutine
  recursive subroutine with_automatics(depth, n, s)
    integer, intent(in) :: depth, n
    integer, intent(inout) :: s
    integer :: a(n)
    character(n) :: text
    if (depth == 0) return
    a = depth
    text = 'a'
    call with_automatics(depth - 1, n, s)
    s = s + a(n) / depth + len_trim(text)
  end subroutine
end module

recursive subroutine down(depth, v, s)
  use steps
  implicit none
  integer :: depth, s, v(3), n
  integer, target, save :: row(3) = [1, 2, 3]
  if (depth == 0) return
  n = 3 + s / huge(s)
  call shift(row(1:n), row(n:1:-1))
  s = s + checksum(v)
  call bounce(depth - 1, mod(v(:n) + 1, 7), s)
  s = s + 1
end subroutine

program main
  use steps
  implicit none
  integer :: s = 0, v(3) = [1, 2, 3]
  call down(10000, v, s)
  print '(i0)', s
  s = 0
  call with_automatics(10000, 1000, s)
  print '(i0)', s
end program
