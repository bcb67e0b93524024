! flags: -frepack-arrays -frepack-arrays-contiguity=whole
! Non-contiguous dummies are copied in and out, with their bounds, lengths and dynamic types.
module packing
  implicit none
  type :: base
    integer :: n
  end type
  type, extends(base) :: child
    real(8) :: x
  end type
contains
  subroutine bump(a, b)
    integer, intent(inout) :: a(0:, :)
    integer, intent(out), optional :: b(:)
    print '(l1, 3(1x, i0))', is_contiguous(a), lbound(a, 1), shape(a)
    a = a + 100
    if (present(b)) b = -1
  end subroutine
  subroutine shout(words)
    character(*, 4), intent(inout) :: words(:)
    print '(l1, 1x, i0)', is_contiguous(words), len(words)
    words(2)(2:2) = 4_'!'
  end subroutine
  subroutine double(items)
    class(base), intent(inout) :: items(:)
    print '(l1)', is_contiguous(items)
    select type (items)
    type is (child)
      items%x = 2 * items%x + items%n
    end select
  end subroutine
end module

program repacking
  use packing
  implicit none
  integer :: i, grid(4, 3), line(5)
  character(3, 4) :: words(3) = 4_'abc'
  character(3) :: plain(3)
  type(child) :: items(3) = [child(1, 1), child(2, 2), child(3, 3)]
  grid = reshape([(i, i = 1, 12)], shape(grid))
  line = 0
  call bump(grid(::3, 3:2:-1), line(::2))
  call bump(grid(2:1, ::2))
  call bump(grid(:, 1:1))
  print '(*(i0, :, 1x))', grid, line
  call shout(words(3:1:-2))
  plain = words
  print '(3a4)', plain
  call double(items(::2))
  print '(3f4.1)', items%x
end program
