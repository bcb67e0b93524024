! Each kind of symbol, used on both sides of the procedures that the test puts at `! filler`.
module store
  implicit none
  integer :: total = 5
  integer :: weights(-1:1) = [2, 3, 4]
  integer, parameter :: primes(5) = [2, 3, 5, 7, 11]
  type :: shape
    integer :: sides = 3
    integer, allocatable :: marks(:)
  contains
    procedure :: corners
  end type
contains
  integer function corners(self)
    class(shape), intent(in) :: self
    corners = self%sides + size(self%marks)
  end function
end module

module small
contains
  integer function tripled(k)
    tripled = 3 * k
  end function
  integer function ticket()
    integer, save :: last = 100
    last = last + 1
    ticket = last
  end function
  integer function forced(k)
    forced = k + 1
  end function
end module

subroutine first(n)
  use store
  use small
  common /block/ shared
  integer :: shared, table(4)
  class(shape), allocatable :: figure
  allocate(figure)
  figure%marks = [1, 2]
  table = [9, 8, 7, 6]
  shared = ticket()
  total = total + weights(n - 2)
  print '(a, 3(1x, i0))', 'same text', figure%corners(), table(n), shared
end subroutine

! filler

subroutine middle(n)
  use store
  use small
  common /block/ shared
  integer :: shared, table(4), result
  table = [9, 8, 7, 6]
  result = tripled(n)
  !dir$ forceinline
  result = result + forced(n)
  call show(result) ! @middle
contains
  subroutine show(value)
    integer :: value
    print '(a, 2(1x, i0))', 'same text', value, table(n) ! @show
  end subroutine
end subroutine

! filler

subroutine last(n)
  use store
  use small
  common /block/ shared
  integer :: shared, next
  class(shape), allocatable :: figure
  allocate(figure, source=shape(4, [1]))
  call middle(n)
  next = ticket()
  print '(5(i0, :, 1x))', figure%corners(), shared, next, total, primes(n)
end subroutine
