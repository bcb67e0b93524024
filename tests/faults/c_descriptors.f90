! Descriptors that C created end after their dimensions, wherever Fortran passes them on.
module receivers
  use iso_c_binding
  implicit none
  type, bind(c) :: pair
    integer(c_int) :: a, b
  end type
  type(pair), target :: fixed(2) = [pair(1, 2), pair(3, 4)]
contains
  subroutine aim(p, q, absent) bind(c)
    type(pair), pointer :: p(:), q
    type(pair), pointer, optional :: absent(:)
    p => fixed
    call inner
    if (present(absent)) nullify (absent)
  contains
    subroutine inner
      allocate (q, source=pair(5, 6))
    end subroutine
  end subroutine

  subroutine twice(p, same, constant) bind(c)
    type(pair), pointer :: p(:), same(:)
    type(pair), pointer, intent(in) :: constant(:)
    allocate (p(3))
    print '(i0,1x,l1)', size(same), associated(constant)
  end subroutine

  subroutine grow(a) bind(c)
    type(pair), allocatable :: a(:)
    type(pair), allocatable :: longer(:)
    call fill(a)
    longer = [a, a]
    call move_alloc(longer, a)
  end subroutine

  subroutine fill(a)
    type(pair), allocatable, intent(out) :: a(:)
    allocate (a, source=fixed)
  end subroutine

  subroutine describe(a, any_rank, any_type) bind(c)
    type(pair), allocatable :: a(:)
    type(pair) :: any_rank(..)
    type(*) :: any_type(:)
    print '(*(i0,:,1x))', a
    call classify(a)
    call classify(any_rank)
    call measure(any_type(::2))
  end subroutine

  subroutine classify(x)
    class(*) :: x(..)
    class(*), allocatable :: model
    allocate (model, source=fixed(1))
    select rank (x)
    rank (1)
      print '(l1)', same_type_as(x, model)
    end select
  end subroutine

  subroutine measure(x)
    type(*) :: x(..)
    print '(i0,1x,l1)', size(x), is_contiguous(x)
  end subroutine
end module
