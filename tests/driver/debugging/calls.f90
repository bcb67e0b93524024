module chain
  implicit none
contains
  integer function leaf(x)
    integer, intent(in) :: x
    integer :: twice
    twice = 2 * x
    print '(i0)', twice ! @leaf
    leaf = twice
  end function

  subroutine middle(a, b)
    integer, intent(in) :: a, b
    integer :: both
    both = leaf(a) + leaf(b) ! @middle
    print '(i0)', both
  end subroutine
end module

use chain
call middle(3, 5) ! @top
end
