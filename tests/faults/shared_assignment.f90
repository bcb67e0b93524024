! Either side of an assignment may be a part of the other, or overlap it: the result is right, nothing
! leaks, and no call is added. Long chains pass through constructors, FORALL, sections and pointer lists.
module shared
  use iso_c_binding
  implicit none
  type node
    integer :: v = 0
    type(node), allocatable :: next
  end type
  type tree
    integer :: v = 0
    type(tree), allocatable :: kids(:)
  end type
  type poly
    class(poly), allocatable :: next
    integer, allocatable :: p(:)
    integer :: v = 0
  end type
  type, extends(poly) :: more
    integer :: w = 7
  end type
  type counted
    integer :: k = 0
  contains
    procedure :: copy
    generic :: assignment(=) => copy
  end type
  type defined
    type(counted) :: c
    integer, allocatable :: p(:)
    type(defined), allocatable :: next
  end type
  type ranked
    type(ranked), allocatable :: next
    integer :: v = 0
  contains
    final :: finish_ranked
  end type
  type bag
    integer, allocatable :: p(:)
  end type
  type closing
    integer, allocatable :: p(:)
  contains
    final :: finish_closing
  end type
  type link
    class(link), pointer :: next => null()
    type(closing) :: part
  contains
    final :: finish_link
  end type
  type, extends(link) :: longer
    integer :: w = 0
  end type
  type, bind(c) :: heap_use
    integer(c_size_t) :: before(7), used, after(2)
  end type
  interface
    type(heap_use) function mallinfo2() bind(c)
      import
    end function
    integer(c_int) function mallopt(option, setting) bind(c)
      import
      integer(c_int), value :: option, setting
    end function
  end interface
  integer :: copies = 0, finals = 0, links = 0
contains
  impure elemental subroutine copy(to, from)
    class(counted), intent(inout) :: to
    type(counted), intent(in) :: from
    copies = copies + 1
    to%k = from%k + 100
  end
  subroutine finish_ranked(x)
    type(ranked), intent(inout) :: x(..)
    finals = finals + 1
  end
  impure elemental subroutine finish_closing(x)
    type(closing), intent(inout) :: x
    finals = finals + 1
    if (allocated(x%p)) x%p = -1
  end
  recursive subroutine finish_link(x)
    type(link), intent(inout) :: x
    if (finals /= 0) error stop 'a part was finalised before its owner'
    links = links + 1
    if (associated(x%next)) deallocate(x%next)
  end
  subroutine build(list, length)
    type(node), allocatable, intent(out) :: list
    integer, intent(in) :: length
    type(node), allocatable :: head
    integer :: i
    do i = 1, length
      allocate(head)
      head%v = i
      call move_alloc(list, head%next)
      call move_alloc(head, list)
    end do
  end
  integer function total(list)
    type(node), target, intent(in) :: list
    type(node), pointer :: at
    at => list
    total = at%v
    do while (allocated(at%next))
      at => at%next
      total = total + at%v
    end do
  end
  subroutine show(label, values)
    character(*), intent(in) :: label
    integer, intent(in) :: values(:)
    print '(a,*(1x,i0))', label, values
  end

  subroutine variable_in_value()
    type(node), allocatable :: l
    type(tree) :: r
    class(poly), allocatable :: c
    call build(l, 1)
    l%next = l
    l%next%next = l
    l%v = 10
    l%next = l
    call show('list', [total(l)])
    r%v = 1
    allocate(r%kids(2))
    r%kids%v = [2, 3]
    r%kids(1) = r
    call show('tree', [r%kids%v, r%kids(1)%kids%v])
    r%kids = r
    call show('spread', [r%kids%v, r%kids(2)%kids%v, r%kids(2)%kids(1)%kids%v])
    allocate(more :: c)
    c%v = 4
    c%next = c
    call show('class', [c%next%v, count([same_type_as(c, c%next), .not. allocated(c%next%next)])])
  end

  subroutine value_in_variable()
    type(defined), allocatable :: d
    type(ranked), allocatable :: r
    type(poly), allocatable :: e
    type(node), allocatable :: l
    type(node) :: s(3, 3)
    allocate(d)
    allocate(d%next)
    allocate(d%next%next)
    d%next%c%k = 1
    d%next%p = [5, 6]
    d%next%next%c%k = 2
    d = d%next
    call show('defined', [d%c%k, d%p, d%next%c%k, copies])
    d%next = d
    call show('defined inside', [d%next%c%k, d%next%p, d%next%next%c%k, copies])
    allocate(r)
    allocate(r%next)
    allocate(r%next%next)
    r%next%v = 5
    r%next%next%v = 6
    r = r%next
    call show('any rank', [r%v, r%next%v, finals])
    allocate(e)
    allocate(more :: e%next)
    allocate(more :: e%next%next)
    e%next%v = 5
    e%next%p = [1, 2]
    e%next%next%v = 6
    e = e%next
    call show('extended', [e%v, e%p, e%next%v])
    call build(l, 4)
    s(1, 1) = l
    s(1:2, 1:2) = s(1, 1)%next
    call show('section', [total(s(1, 1)), total(s(2, 1)), total(s(3, 1)), total(s(2, 2))])
  end

  subroutine overlap(is_shown)
    logical, intent(in) :: is_shown
    type(bag) :: x(3)
    type(bag), allocatable :: y(:)
    class(bag), allocatable :: c(:)
    type(closing), allocatable :: f(:)
    integer :: i
    allocate(f(3))
    do i = 1, 3
      allocate(x(i)%p(1000), f(i)%p(1000), source=i)
    end do
    y = x
    c = x
    x(2:3) = x(1:2)
    x(3:1:-1) = x
    c = c(2:3)
    y = y(2:3)
    y = y(2)
    y(1)%p = 9
    finals = 0
    f = f(2:3)
    if (is_shown) call show('overlap', [(x(i)%p(1), i = 1, 3), (c(i)%p(1), y(i)%p(1), f(i)%p(1), i = 1, 2), finals])
    y = y(1:0)
    c = c(2:1)
    if (size(y) + size(c) /= 0) error stop 'not empty'
  end

  subroutine leaks()
    type(heap_use) :: before, after
    integer :: i
    call overlap(.true.)
    before = mallinfo2()
    do i = 1, 100
      call overlap(.false.)
    end do
    after = mallinfo2()
    call show('leaked', [int((after%used - before%used) / 100000)])
  end

  subroutine long_chains()
    type(node), allocatable :: l, a(:)
    type(node) :: s(3, 3)
    class(link), pointer :: head, added
    integer :: i
    call build(l, 30000)
    allocate(a(1))
    a = [a, l]
    call show('constructor', [total(a(1)), total(a(2))])
    forall (i = 1:2) a(i) = a(3 - i)
    call show('forall', [total(a(1)), total(a(2))])
    s(1:2, 1:2) = l
    s(2, 2)%next%v = 0
    a = [s(2:3, 1:2)]
    call show('uneven', [(total(a(i)), i = 1, 4)])
    head => null()
    do i = 1, 30000
      if (mod(i, 4) == 0) allocate(added)
      if (mod(i, 4) /= 0) allocate(longer :: added)
      added%next => head
      head => added
    end do
    finals = 0
    deallocate(head)
    call show('pointers', [links, finals])
  end
end

use shared
! This has glibc overwrite what is freed.
if (mallopt(-6, 165) /= 1) error stop
call variable_in_value()
call value_in_variable()
call leaks()
call long_chains()
end
