! Dispatch with every kind of argument and result, and select type with guards in awkward orders.
module shapes
  implicit none
  type, abstract :: shape
    integer :: id = 0
  contains
    procedure(measure), deferred :: area
    procedure :: label, corners, twin
    procedure, nopass :: family
    procedure, pass(self) :: scaled
    generic :: operator(*) => scaled
  end type
  type, extends(shape) :: rectangle
    real :: width = 2, height = 3
  contains
    procedure :: area => rectangle_area, label => rectangle_label
  end type
  type, extends(rectangle) :: square
  contains
    procedure :: area => square_area
    procedure, nopass :: family => square_family
    final :: farewell
  end type
  type, extends(square) :: tile
    character(5) :: colour = 'green'
  end type
  type :: holder
    class(shape), allocatable :: item
  end type
  abstract interface
    real function measure(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
  integer :: farewells = 0
contains
  function label(self, prefix)
    class(shape), intent(in) :: self
    character(*), intent(in) :: prefix
    character(:), allocatable :: label
    label = prefix // 'shape'
  end function
  function rectangle_label(self, prefix) result(label)
    class(rectangle), intent(in) :: self
    character(*), intent(in) :: prefix
    character(:), allocatable :: label
    label = prefix // 'rectangle' // achar(48 + self%id)
  end function
  function corners(self, n)
    class(shape), intent(in) :: self
    integer, value :: n
    complex :: corners(n)
    integer :: i
    corners = [(cmplx(i, self%area()), i = 1, n)]
  end function
  function twin(self)
    class(shape), intent(in) :: self
    class(shape), allocatable :: twin
    allocate (twin, source=self)
  end function
  character(4) function family()
    family = 'any'
  end function
  character(4) function square_family()
    square_family = 'even'
  end function
  complex(8) function scaled(factor, self)
    complex(8), intent(in) :: factor
    class(shape), intent(in) :: self
    scaled = factor * self%area()
  end function
  real function rectangle_area(self)
    class(rectangle), intent(in) :: self
    rectangle_area = self%width * self%height
  end function
  real function square_area(self)
    class(square), intent(in) :: self
    square_area = self%width**2
  end function
  subroutine farewell(self)
    type(square), intent(inout) :: self
    farewells = farewells + 1
  end subroutine
  subroutine describe(x)
    class(*), intent(in) :: x
    character(12) :: name
    select type (x)
    class default
      name = 'unknown'
    class is (shape)
      name = 'a shape'
    class is (square)
      name = 'a square'
    class is (rectangle)
      name = 'a rectangle'
    type is (square)
      name = 'the square'
    type is (integer(1))
      name = 'integer(1)'
    type is (integer(2))
      name = 'integer(2)'
    type is (integer(4))
      name = 'integer(4)'
    type is (integer(8))
      name = 'integer(8)'
    type is (integer(16))
      name = 'integer(16)'
    type is (real(4))
      name = 'real(4)'
    type is (real(8))
      name = 'real(8)'
    type is (real(10))
      name = 'real(10)'
    type is (complex(4))
      name = 'complex(4)'
    type is (complex(8))
      name = 'complex(8)'
    type is (logical(1))
      name = 'logical(1)'
    type is (logical(4))
      name = 'logical(4)'
    type is (logical(8))
      name = 'logical(8)'
    type is (character(*))
      name = x
    type is (character(*, 4))
      name = 'wide ' // achar(48 + len(x))
    end select
    print '(a)', trim(name)
  end subroutine
  subroutine widen(all)
    class(rectangle), intent(inout) :: all(:)
    integer :: i
    do i = 1, size(all)
      all(i)%width = all(i)%width + i
    end do
  end subroutine
end module

program polymorphism
  use shapes
  implicit none
  type(holder) :: items(3)
  class(shape), allocatable :: copy
  class(rectangle), allocatable :: floor(:)
  integer :: i
  allocate (rectangle :: items(1)%item)
  allocate (square :: items(2)%item)
  allocate (tile :: items(3)%item)
  do i = 1, 3
    associate (it => items(i)%item)
      it%id = i
      print '(f4.1, 2(1x, a))', it%area(), it%label('my '), trim(it%family())
      print '(6f5.1)', it%corners(2), (1d0, 2d0) * it
      call describe(it)
    end associate
  end do
  copy = items(3)%item%twin()
  print '(3l2)', same_type_as(copy, items(3)%item), extends_type_of(copy, items(2)%item), &
    extends_type_of(items(1)%item, copy)
  farewells = 0
  deallocate (copy)
  print '(i0)', farewells

  call describe(1_1); call describe(1_2); call describe(1_4); call describe(1_8); call describe(1_16)
  call describe(1.0); call describe(1d0); call describe(1.0_10)
  call describe((1.0, 0.0)); call describe((1d0, 0d0))
  call describe(.true._1); call describe(.true._2); call describe(.true.); call describe(.true._8)
  call describe('text'); call describe(4_'abc'); call describe(items(1))

  allocate (tile :: floor(5))
  call widen(floor(5:1:-2))
  print '(5f5.1)', (floor(i)%area(), i = 1, 5)
  select type (part => floor(2:3))
  type is (tile)
    part(2)%colour = 'red'
    print '(a, 1x, a, 2f4.1)', part%colour, part%width
  end select
end program
