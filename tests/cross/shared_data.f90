! Everything that depends on the width of a pointer or of `long`, or on the byte order.
module shared_data
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: node
    character(c_char) :: tag
    type(c_ptr) :: links(2)
    integer(c_long) :: count
    type(c_funptr) :: action
    integer(c_size_t) :: size
    integer(c_int16_t) :: last
  end type

  type :: shape
    integer :: side = 3
  contains
    procedure :: corners, area
  end type

  type :: owner
    integer(1) :: flag
    integer, pointer :: values(:)
    real(8) :: weight
  end type

  type(node), bind(c) :: root = node('r', c_null_ptr, 258, c_null_funptr, 3, 772)
  type(c_ptr), bind(c) :: slots(3)
  integer(c_int), bind(c), target :: numbers(4) = [1, 256, 65536, 16777216]

  interface
    subroutine check_section(values) bind(c)
      import
      integer(c_int), intent(in) :: values(:)
    end subroutine
    subroutine check_owner(object) bind(c)
      type(*), intent(in) :: object(..)
    end subroutine
    integer(c_long) function increment(n) bind(c)
      import
      integer(c_long), value :: n
    end function
  end interface

contains

  function relink(old, by_value, by_reference) result(new) bind(c)
    type(node), value :: old
    type(c_ptr), value :: by_value
    type(c_ptr), intent(inout) :: by_reference
    type(node) :: new
    procedure(increment), pointer :: action
    call c_f_procpointer(old%action, action)
    new%tag = old%tag
    new%links(1) = by_value
    new%links(2) = by_reference
    new%count = action(old%count)
    new%action = c_funloc(increment)
    new%last = old%last
    new%size = c_sizeof(old)
    by_reference = old%links(2)
    slots(2) = c_loc(numbers(2))
  end function

  type(c_ptr) function third(address) bind(c)
    type(c_ptr), value :: address
    integer(c_int), pointer :: values(:)
    call c_f_pointer(address, values, [4])
    call check_section(values(4:1:-2))
    third = c_loc(values(3))
  end function

  integer function corners(self)
    class(shape), intent(in) :: self
    corners = 4
  end function

  integer function area(self)
    class(shape), intent(in) :: self
    area = self%side**2
  end function

  integer function measure(object)
    class(shape), intent(in) :: object
    measure = 100 * object%corners() + object%area()
  end function

  integer(c_int) function dispatch() bind(c)
    type(shape) :: square
    type(owner), save :: object
    call check_owner(object)
    dispatch = measure(square)
  end function
end module

! C sees the result's address and length first, and the argument's length last.
function padded(text, mark)
  character(*) :: padded, text
  integer(2), value :: mark
  padded = text
  padded(len(padded):) = achar(mark + len(text))
end function

integer function with_host(n) bind(c)
  integer, value :: n
  integer :: total
  total = 1
  call add(2)
  call add(5)
  with_host = total
contains
  subroutine add(times)
    integer, intent(in) :: times
    total = total + times * n
  end subroutine
end function

subroutine fill_common()
  integer(2) :: small
  integer(4) :: word
  integer(1) :: bytes(4)
  common /block/ small, word
  equivalence (word, bytes)
  word = 16909060
  small = bytes(1)
end subroutine
