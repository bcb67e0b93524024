! The source of shapes.s, shapes.mod and ../json/explain.json.
module shapes
  use iso_c_binding, only: c_double, c_int
  type :: square
    integer :: side = 3
    integer, allocatable :: marks(:)
  contains
    procedure :: area
  end type
  type, bind(c) :: pair
    real(c_double) :: weight
    integer(c_int) :: count
  end type
  integer :: calls = 10
contains
  integer function area(this)
    class(square), intent(in) :: this
    area = this%side**2
  end function

  integer function doubled_area(this)
    class(square), intent(in) :: this
    calls = calls + 1
    doubled_area = 2 * this%area()
  end function

  subroutine create(this)
    class(square), allocatable, intent(out) :: this
    allocate (this)
  end subroutine

  type(pair) function scaled(p, factor) bind(c)
    type(pair), value :: p
    integer(c_int), value :: factor
    scaled = pair(p%weight * factor, p%count + 1)
  end function

  character(4) function label(text, numbers)
    character(*), intent(in) :: text
    integer, intent(in) :: numbers(:)
    label = text(len(text):) // achar(48 + numbers(2))
  end function
end module

block data
  real(8) :: table(3)
  integer(8) :: limit
  common /settings/ table, limit
  data table /1d0, 2d0, 4d0/, limit /7/
end
