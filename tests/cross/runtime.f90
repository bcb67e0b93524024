! Input and output, allocatable arrays and polymorphism, all through flang's runtime.
module shapes
  implicit none
  type, abstract :: shape
    character(:), allocatable :: name
  contains
    procedure(area_of), deferred :: area
  end type
  type, extends(shape) :: strip
    real(8), allocatable :: widths(:)
  contains
    procedure :: area => strip_area
  end type
  type, extends(shape) :: square
    integer :: side
  contains
    procedure :: area => square_area
  end type
  type :: holder
    class(shape), allocatable :: item
  end type
  abstract interface
    real(8) function area_of(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
contains
  real(8) function strip_area(self)
    class(strip), intent(in) :: self
    strip_area = sum(self%widths)
  end function
  real(8) function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function
end module

program runtime
  use shapes
  implicit none
  type(holder), allocatable :: shelf(:), copy(:)
  integer, allocatable :: numbers(:)
  character(20) :: line = '3 4 (1.5,-2)'
  complex(8) :: z
  integer :: a, b, i, unit

  read (line, *) a, b, z
  numbers = [(i * a, i = 1, b)]
  numbers = [numbers, -1]
  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) numbers(5:1:-2)
  rewind (unit)
  read (unit) numbers(1:3)
  close (unit)
  print '(*(i0, :, 1x))', numbers
  print '(2f6.2)', z * z

  allocate (shelf(2))
  shelf(1)%item = strip('strip', [0.5d0, 1d0, 2d0])
  allocate (shelf(2)%item, source=square('square', b))
  copy = shelf
  deallocate (shelf)
  do i = 1, size(copy)
    select type (item => copy(i)%item)
    type is (strip)
      print '(a, f5.1, i2)', item%name, item%area(), size(item%widths)
    class default
      print '(a, f5.1)', item%name, item%area()
    end select
  end do
end program
