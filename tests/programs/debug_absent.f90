! flags: -g
! Describing a variable keeps its bounds alive, and must not read those of an absent argument.
module absent
  use iso_c_binding, only: c_char, c_int
  implicit none
  type box
    integer, allocatable :: items(:)
  end type
contains
  subroutine unused(a, b, c, d, e, f, g, h, i, j, k)
    integer, optional :: a(2:), b(..)
    integer, optional, contiguous :: c(:, :)
    character(*), optional :: d, e(:)
    character(:), optional, allocatable :: f(:)
    character(*), optional, pointer :: g
    class(box), optional :: h, i(:)
    type(box), optional, value :: j
    character(*), optional, contiguous :: k(0:)
    call inner()
  contains
    subroutine inner()
      print '(11l1)', present(a), present(b), present(c), present(d), present(e), present(f), &
        present(g), present(h), present(i), present(j), present(k)
    end subroutine
  end subroutine

  subroutine from_c(text, list) bind(c)
    character(*, c_char), optional :: text
    integer(c_int), optional, contiguous :: list(:)
    print '(2l1)', present(text), present(list)
  end subroutine

  subroutine two_ways(n, values, text)
    integer :: n, values(n, n)
    character(*) :: text(:)
    print *, values, text
  entry other_way()
    print '(a)', 'entered'
  end subroutine
end module

use absent
call unused()
call from_c()
call other_way()
end
