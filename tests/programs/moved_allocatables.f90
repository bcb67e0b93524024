! Alias scopes separate allocatables. They must not outlast `move_alloc`, or separate a pointer from
! its target.
module buffers
  implicit none
  type :: holder
    integer, allocatable :: now(:), next(:)
  end type
  integer, allocatable, target :: old(:), new(:)
contains
  subroutine swap(a, b)
    integer, allocatable, intent(inout) :: a(:), b(:)
    integer, allocatable :: held(:)
    call move_alloc(a, held)
    call move_alloc(b, a)
    call move_alloc(held, b)
  end subroutine

  subroutine step(it)
    type(holder), intent(inout) :: it
    integer :: turn
    do turn = 1, 5
      it%next(1) = it%now(1) + it%now(2)
      it%next(2) = it%now(1)
      call swap(it%now, it%next)
    end do
  end subroutine

  subroutine bump(counter)
    integer, intent(inout), target :: counter
    integer, pointer :: alias
    alias => counter
    alias = alias + 1
  end subroutine

  integer function bumped(n, same)
    integer, intent(inout) :: n
    integer, allocatable, target :: same(:)
    integer, pointer :: p(:)
    n = 1
    call bump(n)
    p => old
    old(1) = 10
    same(1) = same(1) + 10
    p(1) = p(1) + 10
    bumped = n + old(1)
  end function
end module

program moved_allocatables
  use buffers
  implicit none
  type(holder) :: it
  integer :: turn, n
  it = holder([1, 1], [0, 0])
  call step(it)
  old = [1]
  new = [0]
  do turn = 1, 4
    new(1) = 2 * old(1) + new(1)
    call swap(old, new)
  end do
  print '(*(i0, 1x))', it%now, old, new
  print '(i0)', bumped(n, old)
end program
