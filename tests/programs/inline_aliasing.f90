! Ways in which Fortran allows two names for one variable, none of which an alias scope may hide.
module aliasing
  implicit none
  integer, target :: visible = 0
  integer, allocatable, target :: pool(:)
  type bag
    integer, allocatable :: items(:)
    integer, pointer :: link => null()
  end type
contains
  subroutine through_target(a, seen)
    integer, target :: a(:)
    integer :: seen
    a(1) = 1
    pool(1) = 2
    seen = a(1)
  end subroutine

  subroutine through_component(b, seen)
    type(bag) :: b
    integer :: seen
    visible = 3
    b%link = 4
    seen = visible
  end subroutine

  subroutine after_move(from, to, seen)
    integer, allocatable :: from(:), to(:)
    integer :: seen
    from(1) = 5
    call move_alloc(from, to)
    to(1) = to(1) + 1
    seen = to(1)
  end subroutine

  subroutine read_twice(x, y, total, extra)
    integer, intent(in) :: x(2), y(2)
    integer, intent(out) :: total
    integer, optional :: extra(:)
    total = x(1) * y(2)
    if (present(extra)) extra(1) = total
  end subroutine

  subroutine swap(a, b)
    type(bag) :: a, b, held
    held = a
    a = b
    b = held
  end subroutine

  subroutine points_at(a)
    integer, target :: a
    integer, pointer :: p
    p => a
    p = p + 10
  end subroutine

  subroutine with_host(a, seen)
    integer :: a(:), seen
    a(1) = 7
    call inner()
    call points_at(a(1))
    seen = a(1)
  contains
    subroutine inner()
      a(1) = a(1) + 1
    end subroutine
  end subroutine

  subroutine with_cray_pointer(a, seen)
    integer :: a, seen, pointee
    pointer (address, pointee)
    address = loc(a)
    a = 8
    pointee = 9
    seen = a
  end subroutine

  subroutine with_equivalence(seen)
    integer :: seen, pair(2), second
    equivalence (pair(2), second)
    pair = 1
    second = 11
    seen = pair(2)
  end subroutine

  subroutine keeps_its_copy(n, original)
    integer, value :: n
    integer :: original
    original = 0
    n = n + 1
    original = original + n
  end subroutine
end module

program inline_aliasing
  use aliasing
  implicit none
  integer :: seen(10), cells(2), i
  integer, allocatable :: first(:), second(:)
  type(bag) :: left, right

  allocate (pool(2), first(2))
  call through_target(pool, seen(1))
  left%link => visible
  call through_component(left, seen(2))
  call after_move(first, second, seen(3))
  cells = [3, 4]
  call read_twice(cells, cells, seen(4))
  call read_twice(cells, cells, i, seen(5:5))
  left%items = [1]
  right%items = [2, 3]
  do i = 1, 3
    call swap(left, right)
  end do
  seen(6) = 10 * sum(left%items) + sum(right%items)
  call with_host(cells, seen(7))
  call with_cray_pointer(i, seen(8))
  call with_equivalence(seen(9))
  seen(10) = 20
  call keeps_its_copy(seen(10), seen(10))
  print '(*(i0, :, 1x))', seen
end program
