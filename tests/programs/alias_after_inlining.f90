! Two dummies are distinct within one call, not from one call to the next, inlined or not.
module steps
  implicit none
contains
  subroutine feed(to, from)
    integer, intent(inout) :: to
    integer, intent(in) :: from
    to = to + 2 * from
  end subroutine
  subroutine rally(cells, i, j, k, l)
    integer, intent(inout) :: cells(4)
    integer, intent(in) :: i, j, k, l
    call feed(cells(i), cells(j))
    call feed(cells(k), cells(l))
    call feed(cells(i), cells(j))
  end subroutine
end module

program alias_after_inlining
  use steps
  implicit none
  integer, volatile :: order(4) = [1, 2, 2, 1]
  integer :: cells(4), picks(4)
  cells = [1, 10, 100, 1000]
  picks = order
  call rally(cells, picks(1), picks(2), picks(3), picks(4))
  print '(*(i0, :, 1x))', cells
end program
