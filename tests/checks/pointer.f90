include 'choice.inc'
module uses
  use choice
  type node
    integer :: value = 1
    type(node), pointer :: next => null()
    real, allocatable :: list(:)
  contains
    procedure :: show
  end type
contains
  subroutine show(self)
    class(node) :: self
    print *, self%value
  end

  subroutine takes(array)
    real :: array(*)
  end

  subroutine nothing
  end

  subroutine maybe(scalar, array, text, listed)
    real, optional :: scalar, array(:), listed(2)
    character(*), optional :: text
    select case (chosen)
    case (20); scalar = 1 ! 20: the optional argument scalar is absent
    case (21); print *, array(1) ! 21: the optional argument array is absent
    case (22); print *, size(array) ! 22: the optional argument array is absent
    case (23); print *, text ! 23: the optional argument text is absent
    case (24); call takes(listed) ! 24: the optional argument listed is absent
    end select
  end

  subroutine guarded(out, link)
    real :: out(:)
    class(node), pointer :: link
    do i = 1, size(out)
      if (associated(link)) out(i) = link%list(i)
    end do
  end

  subroutine passes_on(scalar, array, mask)
    real, optional :: scalar, array(:)
    logical, optional :: mask(:)
    if (chosen < 20) call maybe(scalar, array, listed=array)
    print *, sum([1, 2], mask), max(1., 2., scalar)
  end
end

program pointer
  use uses
  real, pointer :: p, ps(:), never(:)
  real, allocatable :: a, as(:), none(:)
  real :: two(2) = 1
  character(:), allocatable :: text
  character(2) :: word = 'ab'
  type(node) :: first
  class(node), allocatable :: object
  class(node), pointer :: nowhere => null()
  procedure(nothing), pointer :: action
  call choose
  nullify (p, ps, never, action)
  if (good) then
    allocate (p, ps(2), a, as(2), first%list(2), source=1.)
    allocate (first%next, object)
    text = 'abc'
    action => nothing
  end if
  select case (chosen)
  case (1); p = 1 ! 1: the pointer p is not associated
  case (2); print *, ps(1) ! 2: the pointer ps is not associated
  case (3); ps = 2 ! 3: the pointer ps is not associated
  case (4); print *, ps ! 4: the pointer ps is not associated
  case (5); print *, a + 1 ! 5: a is not allocated
  case (6); as(2) = 1 ! 6: as is not allocated
  case (7); print *, size(as) ! 7: as is not allocated
  case (8); print *, sum(as) ! 8: as is not allocated
  case (9); call takes(as) ! 9: as is not allocated
  case (10); print *, as(1:2) ! 10: as is not allocated
  case (11); print *, first%next%value ! 11: the pointer first%next is not associated
  case (12); first%list(1) = 0 ! 12: first%list is not allocated
  case (13); print *, text ! 13: text is not allocated
  case (14); call object%show ! 14: object is not allocated
  case (15); call action ! 15: the procedure pointer action is not associated
  case (16); two = as ! 16: as is not allocated
  case (20:24)
    if (good) call maybe(a, as, word, two)
    if (.not. good) call maybe
  end select
  ! All this is allowed of what is missing.
  ps => never
  call guarded(two, nowhere)
  call passes_on(array=none)
  call passes_on(array=never)
  print *, associated(ps, never), allocated(none)
end
