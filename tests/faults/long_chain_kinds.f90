! Chains of 100,000 links, of every kind, are finalised, freed and copied in a stack of 8 MiB, by every
! statement that does so. Final subroutines run in the standard's order, with the chain still attached.
module links
  implicit none
  integer, parameter :: length = 100000
  integer(8) :: finals = 0, attached = 0, digest = 0
  type :: plain
    integer :: id = 0
    character(:), allocatable :: text
    type(plain), allocatable :: next
  end type
  type, abstract :: base
    integer :: id = 0
    class(base), allocatable :: next
  end type
  type, extends(base) :: silent
    real, allocatable :: data(:)
  end type
  type, extends(base) :: loud
  contains
    final :: finish_loud
  end type
  type :: counted
    integer :: id = 0
  contains
    final :: finish_counted
  end type
  ! The parent is finalised after the rest of the chain.
  type, extends(counted) :: tree
    type(tree), allocatable :: kids(:)
  end type
  type :: holder
    class(*), allocatable :: item
  end type
  type :: wrapped
    type(holder) :: sides(2)
  end type
contains
  subroutine finish_loud(self)
    type(loud), intent(inout) :: self
    finals = finals + 1
    if (allocated(self%next)) attached = attached + 1
    digest = mod(digest * 31 + self%id, 1000003_8)
  end subroutine
  impure elemental subroutine finish_counted(self)
    type(counted), intent(inout) :: self
    finals = finals + 1
    digest = mod(digest * 31 + self%id, 1000003_8)
  end subroutine
  subroutine report(what)
    character(*), intent(in) :: what
    print '(a, 3(1x, i0))', what, finals, attached, digest
    finals = 0; attached = 0; digest = 0
  end subroutine
  subroutine grow(first)
    type(plain), target, intent(out) :: first
    type(plain), pointer :: at
    integer :: i
    at => first
    do i = 1, length
      allocate (at%next)
      at => at%next
      at%id = i
      at%text = 'ab'
    end do
  end subroutine
  function grown() result(first)
    type(plain) :: first
    call grow(first)
  end function
  subroutine weigh(first)
    type(plain), target, intent(in) :: first
    type(plain), pointer :: at
    integer(8) :: total
    at => first
    total = at%id
    do while (allocated(at%next))
      at => at%next
      total = total + at%id + len(at%text)
    end do
    print '(i0)', total
  end subroutine
  subroutine grow_mixed(first)
    class(base), allocatable, intent(out) :: first
    class(base), allocatable :: fresh
    integer :: i
    do i = 1, length
      if (mod(i, 2) == 0) allocate (loud :: fresh)
      if (mod(i, 2) == 1) allocate (silent :: fresh)
      fresh%id = i
      call move_alloc(first, fresh%next)
      call move_alloc(fresh, first)
    end do
  end subroutine
  subroutine plain_links()
    type(plain) :: a, b, row(3)
    type(plain), allocatable :: c, d(:)
    type(plain), pointer :: p
    call grow(a)
    call grow(a)
    b = a
    a%next%next%id = 0
    call weigh(b)
    b = plain(7)
    call weigh(b)
    b = grown()
    b = b%next%next
    call weigh(b)
    allocate (c, source=a)
    call weigh(c)
    deallocate (c)
    allocate (c)
    c = b
    call weigh(c)
    call grow(row(2))
    d = row
    row = plain(1)
    call weigh(d(2))
    c = plain(1, 'a', plain(2, 'b', plain(3, 'c', plain(4, 'd'))))
    c = c%next
    call weigh(c)
    allocate (p)
    call grow(p)
    deallocate (p)
  end subroutine
  subroutine polymorphic_links()
    class(base), allocatable :: a, b
    call grow_mixed(a)
    call report('grown')
    call grow_mixed(a)
    call report('intent(out)')
    b = a
    deallocate (a)
    call report('deallocate')
    allocate (silent :: a)
    call move_alloc(a, b)
    call report('move_alloc')
    call grow_mixed(a)
    a = b
    call report('assignment')
    call grow_mixed(a)
  end subroutine
  subroutine arrays_of_links()
    type(tree), target :: root
    type(tree), pointer :: at
    integer :: i
    at => root
    do i = 1, length
      allocate (at%kids(2))
      at%kids%id = i
      at => at%kids(1 + mod(i, 2))
    end do
  end subroutine
  subroutine wrapped_links()
    class(*), allocatable :: first
    type(wrapped), allocatable :: fresh
    integer :: i
    do i = 1, length
      allocate (fresh)
      allocate (fresh%sides(1)%item, source=i)
      call move_alloc(first, fresh%sides(2)%item)
      call move_alloc(fresh, first)
    end do
  end subroutine
end module

program main
  use links
  implicit none
  call plain_links()
  call polymorphic_links()
  call report('scope')
  call arrays_of_links()
  call report('tree')
  call wrapped_links()
end program
