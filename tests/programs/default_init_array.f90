! Huge arrays of a type with default values: all zeros, and not.
module pool
  implicit none
  type :: counter
    integer :: hits = 0, misses = 0
  end type
  type :: slot
    integer :: owner = -1, uses = 0
  end type
  type(counter) :: counters(100000000)
  type(slot) :: slots(100000)
end module

program default_init_array
  use pool
  implicit none
  integer :: i
  do i = 1, size(slots), 1000
    slots(i)%owner = i
    counters(i * 1000)%hits = counters(i * 1000)%hits + 3
  end do
  print '(i0, 1x, i0)', count(slots%owner == -1), sum(slots%uses)
  print '(i0, 1x, i0)', sum(counters(1000::500000)%hits), sum(counters(1000::500000)%misses)
  print '(i0, 1x, i0)', counters(size(counters))
end program
