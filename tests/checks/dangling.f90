include 'choice.inc'
program dangling
  use choice
  type node
    integer :: value = 1
    real, allocatable :: list(:)
  end type
  integer, pointer :: p, q, ps(:), qs(:)
  integer, allocatable, target :: list(:), other(:)
  type(node), pointer :: item, same
  call choose
  allocate (p, ps(500), list(4), source=1)
  allocate (item)
  q => p; qs => ps(3:); same => item
  select case (chosen)
  case (1)
    if (.not. good) deallocate (p)
    print *, q ! 1: the target of the pointer q no longer exists
  case (2)
    if (.not. good) deallocate (ps)
    allocate (other(500), source=2)
    qs(1) = 0 ! 2: the target of the pointer qs no longer exists
  case (3)
    qs => list
    if (.not. good) deallocate (list)
    print *, qs ! 3: the target of the pointer qs no longer exists
  case (4)
    if (.not. good) deallocate (item)
    same%value = 2 ! 4: the target of the pointer same no longer exists
  case (5)
    qs => list
    list = [list(:4 - bad), (i, i=1, 50 * bad)]
    print *, qs(1) ! 5: the target of the pointer qs no longer exists
  case (6)
    call point_to_local(q)
    print *, q ! 6: the target of the pointer q no longer exists
  end select
  ! `move_alloc` keeps the target, and live data may look like dead.
  list = [-67372037]
  qs => list
  call move_alloc(list, other)
  print *, qs
contains
  subroutine point_to_local(out)
    integer, pointer :: out
    integer, target :: local
    local = 5
    if (.not. good) out => local
  end
end
