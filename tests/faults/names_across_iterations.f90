! An alias fact about a dummy in one call does not hold for the next call, however the calls are
! repeated and whichever other name the callee has for the variable.
module walkers
  implicit none
  integer, target :: cells(8)
  integer, pointer :: first
  integer :: shared(8)
  common /walk/ shared
contains
  subroutine add(a, b)
    integer, intent(inout) :: a
    integer, intent(in) :: b
    a = a + b
  end subroutine

  subroutine through_pointer(x, reads)
    integer, intent(inout) :: x
    logical, intent(in) :: reads
    if (reads) then
      x = x + first
    else
      x = 100
    end if
  end subroutine

  subroutine through_common(x, n, reads)
    integer, intent(in) :: n
    integer, intent(inout) :: x(n)
    logical, intent(in) :: reads
    integer :: j
    do j = 1, n
      if (reads) then
        x(j) = x(j) + shared(1)
      else
        x(j) = 200
      end if
    end do
  end subroutine

  subroutine by_goto(x, to, n)
    integer, intent(in) :: n, to(n)
    integer, intent(inout) :: x(n + 1)
    integer :: i
    i = 1
10  x(i + 1) = 0
    call add(x(to(i)), x(i))
    i = i + 1
    if (i <= n) goto 10
  end subroutine

  subroutine in_host(n, k, result)
    integer, intent(in) :: n, k
    integer, intent(out) :: result(8)
    integer :: own(8), i
    own = 1
    do i = 1, n
      call step(own(i), i /= k)
    end do
    result = own
  contains
    subroutine step(x, reads)
      integer, intent(inout) :: x
      logical, intent(in) :: reads
      if (reads) then
        x = x + own(1)
      else
        x = 300
      end if
    end subroutine
  end subroutine

  ! LLVM would turn this tail call, which swaps the two arrays, into a loop.
  recursive subroutine alternate(a, b, n, left)
    integer, value :: n, left
    integer, intent(inout) :: a(n), b(n)
    integer :: j
    if (left == 0) return
    do j = 1, n
      a(j) = a(j) + b(1)
    end do
    call alternate(b, a, n, left - 1)
  end subroutine
end module

program names_across_iterations
  use walkers
  implicit none
  integer, volatile :: one = 1
  integer :: i, n, k, x(9), y(8)
  n = 8 * one
  k = one

  cells = 1
  first => cells(k)
  do i = 1, n
    call through_pointer(cells(i), i /= k)
  end do
  print '(*(i0,:,1x))', cells

  shared = 1
  do i = 1, n
    call through_common(shared(i), 1, i /= k)
  end do
  print '(*(i0,:,1x))', shared

  x = 7
  call by_goto(x, [(i + k, i = 1, 8)], n)
  print '(*(i0,:,1x))', x

  call in_host(n, k, y)
  print '(*(i0,:,1x))', y

  x = 1
  y = 1
  call alternate(x, y, k, n)
  print '(*(i0,:,1x))', x(1), y(1)
end program
