! Default values, allocation, deallocation and array constructors, with their errors.
module things
  implicit none
  integer, target :: anchor = 42
  type :: base
    integer :: id = 3
    character(4) :: tag = 'base'
    real :: unset
  end type
  type, extends(base) :: rich
    integer :: row(3) = 5
    type(base) :: pair(2) = [base(8, 'left', 0), base(9, 'rite', 0)]
    type(base) :: plain(2)
    integer, pointer :: aimed => anchor, loose(:) => null()
    character(:), allocatable :: name
    class(base), allocatable :: any
    integer, private :: hidden = 11
  end type
  type :: owner
    real, allocatable :: data(:)
  end type
contains
  subroutine reset(all)
    type(rich), intent(out) :: all(:)
    print '(*(i0, 1x))', all%id, all%hidden
  end subroutine

  subroutine clear(all)
    type(owner), intent(out) :: all(:)
  end subroutine

  ! An unlimited pointer is always freed by the runtime, which checks the word after its target.
  subroutine free_any(it)
    class(*), pointer, intent(inout) :: it(:)
    deallocate (it)
  end subroutine
end module

program allocations
  use things
  implicit none
  call defaults
  call pointers
  call constructors(3)
  call constructors(0)
  call constructors(40)
contains
  subroutine defaults
    type(rich), allocatable :: many(:)
    type(owner), allocatable :: owners(:), copies(:, :)
    integer, allocatable :: numbers(:, :)
    integer :: status, i
    allocate (many(2:4))
    associate (it => many(4))
      print '(*(i0, 1x))', lbound(many), it%id, it%row, it%pair%id, it%plain%id, it%aimed
      print '(2a, 3l2)', it%tag, it%pair(2)%tag, associated(it%loose), allocated(it%name), allocated(it%any)
    end associate
    allocate (many(1), stat=status)
    print '(l1, i2)', status /= 0, size(many)
    many%id = 0
    call reset(many(::2))
    print '(*(i0, 1x))', many%id
    allocate (owners(3), source=owner([1.0, 2.0]))
    owners(1)%data = 7
    call clear(owners(3:))
    print '(3l2, 2f4.1)', (allocated(owners(i)%data), i = 1, 3), owners(2)%data
    deallocate (owners)
    deallocate (owners, stat=status)
    allocate (copies(0, 4), numbers(0:1, 2:3))
    print '(2l2, 2i2)', status /= 0, allocated(copies), shape(copies)
    deallocate (numbers)
    allocate (numbers(0:1, 2:3), source=reshape([1, 2, 3, 4], [2, 2]))
    print '(*(i0, 1x))', lbound(numbers), numbers(1, :)
  end subroutine

  subroutine pointers
    type(base), pointer :: some(:), part(:), one, other
    integer(1), pointer :: bytes(:)
    class(*), pointer :: any(:)
    integer :: status
    allocate (some(0:4), bytes(3), one)
    print '(*(i0, 1x))', lbound(some), some%id
    part => some(1:2)
    deallocate (part, stat=status)
    other => one
    print '(4l2)', status /= 0, associated(one, other), associated(one, some(0)), associated(one, null(one))
    any => some
    call free_any(any)
    any => bytes
    call free_any(any)
    allocate (bytes(5), source=1_1)
    deallocate (bytes, one)
    other => null()
    print '(3l2)', associated(bytes), associated(one), associated(one, other)
    deallocate (one, stat=status)
    print '(l2)', status /= 0
  end subroutine

  subroutine constructors(n)
    integer, intent(in) :: n
    integer :: i, j, grid(2, 3)
    integer, allocatable :: list(:)
    type(owner), allocatable :: owners(:)
    grid = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    list = [((i + j, j = 1, i), i = 1, n)]
    print '(*(i0, 1x))', size(list), sum(list)
    list = [list(:n), grid(2:1:-1, ::2), n, pack(list, list > 77)]
    print '(*(i0, 1x))', list(max(n - 1, 1):)
    owners = [(owner([(real(j), j = 1, i)]), i = 0, min(n, 3))]
    owners = [owners, owners(1)]
    print '(*(i0, 1x))', (size(owners(i)%data), i = 1, size(owners))
  end subroutine
end program
