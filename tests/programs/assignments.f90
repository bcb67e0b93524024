! Assignments that flang leaves to its runtime: overlap, non-contiguous and empty arrays,
! reallocation, strings, allocatable components, finalisers and defined assignments.
module kinds
  implicit none
  type :: pair
    integer :: first = 7
    real :: second = 0.5
  end type
  type :: text
    character(:), allocatable :: it
  end type
  type :: shelf
    integer :: count = 0
    type(text), allocatable :: titles(:)
    type(text) :: labels(2)
    real, allocatable :: weights(:, :)
    integer, pointer :: lent => null()
  end type
  type :: chain
    integer :: link = 0
    type(chain), allocatable :: next
  end type
  type :: noisy
    integer :: id = 0
  contains
    final :: farewell
  end type
  type :: doubler
    integer :: n = 0
  contains
    procedure :: twice
    generic :: assignment(=) => twice
  end type
  type :: wrapper
    type(doubler) :: inner
  end type
  integer :: farewells = 0
contains
  impure elemental subroutine farewell(it)
    type(noisy), intent(inout) :: it
    farewells = farewells + it%id
  end subroutine

  elemental subroutine twice(to, from)
    class(doubler), intent(inout) :: to
    type(doubler), intent(in) :: from
    to%n = 2 * from%n
  end subroutine

  subroutine shift(a, from, to, by)
    integer, intent(inout) :: a(:, :)
    integer, intent(in) :: from, to, by
    a(from:to, :) = a(from + by:to + by, :)
    a(:, from) = a(size(a, 1):1:-1, from)
    a(from, :) = a(:, to + 1)
  end subroutine

  subroutine copy_pairs(to, from)
    type(pair), intent(inout), target :: to(:)
    type(pair), intent(in), target :: from(:)
    to = from
  end subroutine

  subroutine copy_words(to, from)
    character(*), intent(inout), target :: to(:)
    character(*), intent(in), target :: from(:)
    to = from
  end subroutine

  subroutine show(it)
    type(shelf), intent(in) :: it
    integer :: i
    print '(i0, 4l2)', it%count, allocated(it%titles), allocated(it%labels(2)%it), allocated(it%weights), associated(it%lent)
    if (allocated(it%titles)) print '(i0, *(1x, a))', lbound(it%titles), (it%titles(i)%it, i = lbound(it%titles, 1), ubound(it%titles, 1))
    if (allocated(it%weights)) print '(4(i0, 1x), *(f4.1))', lbound(it%weights), shape(it%weights), it%weights
  end subroutine
end module

program assignments
  use kinds
  implicit none
  call sections
  call reallocation
  call strings
  call components
  call left_to_the_runtime
contains
  subroutine sections
    integer :: a(4, 4), wide(8, 8), i
    type(pair) :: pairs(6)
    a = reshape([(i, i = 1, 16)], [4, 4])
    call shift(a, 1, 3, 1)
    call shift(a, 2, 3, -1)
    call shift(a, 3, 2, 1)
    print '(*(i0, 1x))', a
    wide = reshape([(i, i = 1, 64)], [8, 8])
    call shift(wide(8:1:-2, ::2), 1, 2, 2)
    print '(*(i0, 1x))', wide(:, 1:7:3)
    pairs = [(pair(i, i), i = 1, 6)]
    call copy_pairs(pairs(2:), pairs(:5))
    call copy_pairs(pairs(6:2:-2), pairs(2:4))
    call copy_pairs(pairs(3:2), pairs(1:0))
    pairs(1:3:2) = pairs(5)
    print '(*(i0, 1x))', pairs%first
  end subroutine

  subroutine reallocation
    type(pair), allocatable :: a(:), b(:)
    integer, allocatable, target :: v(:)
    integer, pointer :: p(:)
    integer :: i
    allocate (b(-1:2))
    b%first = [1, 2, 3, 4]
    a = b
    print '(*(i0, 1x))', lbound(a), a%first
    a = a(2:-1:-1)
    print '(*(i0, 1x))', lbound(a), a%first
    a = a(0:1)
    print '(*(i0, 1x))', lbound(a), a%first
    a = pair(9, 9)
    print '(*(i0, 1x))', lbound(a), a%first
    a = b(5:4)
    print '(l1, *(1x, i0))', allocated(a), lbound(a), size(a)
    v = [(i, i = 1, 6)]
    p => v
    v = p(6:1:-1)
    print '(l1, *(1x, i0))', associated(p, v), v
    v = p(::2)
    print '(*(i0, 1x))', v
  end subroutine

  subroutine strings
    character(:), allocatable :: s, many(:)
    character(5), allocatable :: fixed
    character(:, 4), allocatable :: wide
    character(3) :: short(3)
    character(6) :: long(3)
    s = 'abcdef'
    s = s(3:)
    s = s(2:) // s(1:1)
    fixed = s
    print '(5a)', '[', s, '|', fixed, ']'
    s = s(5:4)
    fixed = 'longer than five'
    print '(l1, i2, a)', allocated(s), len(s), fixed
    many = ['ab', 'cd', 'ef']
    many = many(3:1:-1) // '!'
    many(:) = 'x'
    print '(2i2, *(a))', len(many), size(many), many, '|'
    many = 'longer'
    print '(2i2, *(a))', len(many), size(many), many, '|'
    long = ['one   ', 'two222', 'three3']
    call copy_words(short, long)
    call copy_words(long(3:1:-1), short)
    call copy_words(long(2:), long(:2))
    print '(*(a))', short, long, '|'
    wide = 4_'wide'
    wide = wide(2:3)
    print '(*(i0, 1x))', len(wide), ichar(wide(2:2))
  end subroutine

  subroutine components
    type(shelf) :: a, b, empty, row(3)
    type(shelf), allocatable :: heap(:)
    integer, target :: lent
    a%count = 2
    allocate (a%titles(0:1), a%weights(2:3, 0:0))
    a%titles = [text('first'), text('second')]
    a%labels(2)%it = 'label'
    a%weights = 1.5
    a%lent => lent
    b = a
    a%titles(0)%it = 'changed'
    a%weights = 2.5
    call show(b)
    b = b
    call show(b)
    row = b
    row(1) = a
    row(2:) = row(:2)
    row(1)%titles(1)%it = 'only here'
    call show(row(2))
    heap = row(3:1:-2)
    heap = [heap, empty, shelf(5, [text('made')], a%labels)]
    heap = heap(2:)
    call show(heap(1))
    call show(heap(2))
    call show(heap(3))
    b = empty
    call show(b)
  end subroutine

  subroutine left_to_the_runtime
    type(chain) :: list, copy
    type(noisy) :: loud(2), other(2)
    type(wrapper) :: outer(2), source(2)
    list%link = 1
    allocate (list%next)
    list%next%link = 2
    copy = list
    list%next%link = 3
    print '(i0, l2)', copy%next%link, allocated(copy%next%next)
    loud%id = [10, 20]
    loud = other
    source%inner%n = [3, 4]
    outer = source
    print '(*(i0, 1x))', farewells, outer%inner%n
  end subroutine
end program
