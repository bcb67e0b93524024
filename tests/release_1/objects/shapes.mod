!mod$ v1 sum:49afa69c59aa5084
!need$ fc1ab5ddb0e0d965 i iso_c_binding
module shapes
use,intrinsic::iso_c_binding,only:c_double
use,intrinsic::iso_c_binding,only:c_int
type::square
integer(4)::side=3_4
integer(4),allocatable::marks(:)
contains
procedure::area
end type
type,bind(c)::pair
real(8)::weight
integer(4)::count
end type
integer(4)::calls
contains
function area(this)
class(square),intent(in)::this
integer(4)::area
end
function doubled_area(this)
class(square),intent(in)::this
integer(4)::doubled_area
end
subroutine create(this)
class(square),allocatable,intent(out)::this
end
function scaled(p,factor) bind(c)
type(pair),value::p
integer(4),value::factor
type(pair)::scaled
end
function label(text,numbers)
character(*,1),intent(in)::text
integer(4),intent(in)::numbers(:)
character(4_4,1)::label
end
end
