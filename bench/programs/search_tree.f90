! Pointers and allocation: a binary search tree that is built, walked and freed.
module trees
  implicit none
  type :: node
    integer :: key = 0
    type(node), pointer :: left => null(), right => null()
  end type
contains
  recursive subroutine insert(tree, key)
    type(node), pointer, intent(inout) :: tree
    integer, intent(in) :: key
    if (.not. associated(tree)) then
      allocate (tree)
      tree%key = key
    else if (key < tree%key) then
      call insert(tree%left, key)
    else
      call insert(tree%right, key)
    end if
  end subroutine

  recursive subroutine drain(tree, keys, filled)
    type(node), pointer, intent(inout) :: tree
    integer, intent(inout) :: keys(:), filled
    if (.not. associated(tree)) return
    call drain(tree%left, keys, filled)
    filled = filled + 1
    keys(filled) = tree%key
    call drain(tree%right, keys, filled)
    deallocate (tree)
  end subroutine
end module

program search_tree
  use trees
  implicit none
  type(node), pointer :: root => null()
  integer :: keys(500), i, round, state, filled
  state = 1
  do round = 1, 2000
    do i = 1, size(keys)
      state = mod(state * 75 + 74, 65537)
      call insert(root, state)
    end do
    filled = 0
    call drain(root, keys, filled)
    if (filled /= size(keys) .or. any(keys(2:) < keys(:filled - 1))) error stop 'out of order'
  end do
  print '(i0)', keys(250)
end program
