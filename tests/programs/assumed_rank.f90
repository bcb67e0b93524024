! Dummies of assumed rank: inquiries, select rank, and passing them on with other attributes.
module ranks
  implicit none
  type :: base
    integer :: n = 1
  end type
  type, extends(base) :: child
    real(8) :: x = 2
  end type
contains
  subroutine show(a)
    integer, intent(in) :: a(..)
    print '(a, *(1x, i0))', 'rank, bounds:', rank(a), lbound(a), ubound(a)
    select rank (a)
    rank (0)
      print '(a, i0)', 'scalar ', a
    rank (1)
      print '(l1, *(1x, i0))', is_contiguous(a), a
    rank (2)
      print '(l1, *(1x, i0))', is_contiguous(a), a(:, size(a, 2))
    rank (*)
      print '(a, i0)', 'assumed size ', a(3)
    rank default
      print '(a, *(1x, i0))', 'higher', size(a), shape(a)
    end select
  end subroutine
  subroutine sized(a)
    integer :: a(2, *)
    call show(a)
  end subroutine
  subroutine owned(a)
    integer, allocatable :: a(..)
    print '(l1, *(1x, i0))', allocated(a), lbound(a)
    call show(a)
    select rank (a)
    rank (1)
      deallocate (a)
      allocate (a(-1:0), source=7)
    end select
  end subroutine
  subroutine maybe(a)
    integer, optional :: a(..)
    print '(l1)', present(a)
    if (present(a)) call show(a)
  end subroutine
  subroutine text(a)
    character(*) :: a(..)
    print '(3(i0, 1x), l1)', len(a), rank(a), size(a), is_contiguous(a)
  end subroutine
  subroutine any_type(a)
    class(base) :: a(..)
    print '(i0)', rank(a)
    select rank (a)
    rank (1)
      select type (a)
      type is (child)
        print '(*(f4.1))', a%x
      end select
    end select
  end subroutine
end module

program assumed_rank
  use ranks
  implicit none
  integer :: i, grid(0:2, -1:2), cube(2, 1, 3, 2)
  integer, allocatable :: list(:)
  character(3) :: words(4) = 'abc'
  type(child) :: children(3)
  grid = reshape([(i, i = 1, 12)], shape(grid))
  cube = 0
  call show(5)
  call show(grid)
  call show(grid(1, :))
  call show(grid(::2, 2:0:-1))
  call show(cube)
  call sized(grid)
  allocate (list(4:6), source=[1, 2, 3])
  call owned(list)
  print '(*(i0, :, 1x))', lbound(list), list
  call maybe()
  call maybe(list)
  call text(words(::2))
  call text('hello')
  children%x = [1, 2, 3]
  call any_type(children(3:1:-1))
end program
