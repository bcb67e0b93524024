! Freeing an array with no elements must be instant, however long its last dimension.
program main
  implicit none
  type t
    integer, allocatable :: v(:)
  end type
  type(t), allocatable :: a(:, :)
  integer(8), volatile :: none = 0, many = 2_8**40
  allocate (a(none, many))
  deallocate (a)
  print '(a)', 'freed'
end program
