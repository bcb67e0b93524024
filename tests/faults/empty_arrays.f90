! Work on an array with no elements is instant, however long its other dimensions.
program main
  implicit none
  type t
    integer :: n = 1
    integer, allocatable :: v(:)
  end type
  type(t), allocatable :: a(:, :, :), b(:, :, :), c(:)
  real(8), allocatable :: x(:, :), packed(:)
  logical, allocatable :: mask(:, :)
  integer(8), volatile :: none = 0, many = 2_8**40
  allocate (a(2, none, many), x(none, many), mask(none, many))
  b = a
  b = a
  deallocate (b)
  allocate (b, source=a)
  c = [a, b]
  packed = pack(x, mask)
  print '(*(i0,:,1x))', size(c), size(packed), nint(norm2(x)), size(transfer(x, [0]))
  deallocate (a, b)
end program
