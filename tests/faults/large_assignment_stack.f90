! Assigning one allocatable array of 400,000 records to another needs no temporary, and must fit a stack of 8 MiB.
! flags: -fstack-arrays
program main
  implicit none
  type cell
    integer, allocatable :: v(:)
  end type
  type(cell), allocatable :: a(:), b(:)
  allocate (a(400000), b(400000))
  a(7)%v = [1, 2, 3]
  b = a
  print '(*(i0,:,1x))', b(7)%v
end program
