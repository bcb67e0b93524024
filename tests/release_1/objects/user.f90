! Compiled by today's firabi, against release 1's shapes.mod and shapes.s.
module frames
  use shapes
  type, extends(square) :: frame
  contains
    procedure :: area => frame_area
  end type
contains
  integer function frame_area(this)
    class(frame), intent(in) :: this
    frame_area = this%square%area() - 1
  end function
end module

use frames
class(square), allocatable :: plain, copy
type(pair) :: p
integer :: numbers(4) = [5, 6, 7, 8]
real(8) :: table(3)
integer(8) :: limit
common /settings/ table, limit
call create(plain)
plain%marks = [1, 2]
copy = plain
print '(*(i0, :, 1x))', copy%area(), copy%marks, doubled_area(plain)
print '(*(i0, :, 1x))', doubled_area(frame(5))
select type (plain)
type is (square)
  print '(a)', 'square'
end select
p = scaled(pair(1.5d0, 3), 4)
print '(*(i0, :, 1x))', nint(p%weight), p%count, nint(sum(table)), limit, calls
print '(a)', trim(label('xyz', numbers(::2)))
end
