! Procedures and data of submodules, two deep, reached directly and through a binding.
module stacks
  implicit none
  type :: stack
    integer, allocatable :: items(:)
  contains
    procedure :: push
  end type
  interface
    module subroutine push(self, item)
      class(stack), intent(inout) :: self
      integer, intent(in) :: item
    end subroutine
    module function summary(self) result(text)
      type(stack), intent(in) :: self
      character(:), allocatable :: text
    end function
  end interface
end module

submodule (stacks) storage
  implicit none
  type :: tally
    integer :: pushes = 0
  end type
  class(tally), allocatable :: seen
contains
  module procedure push
    if (.not. allocated(seen)) allocate (seen)
    if (.not. allocated(self%items)) allocate (self%items(0))
    self%items = [self%items, item]
    seen%pushes = seen%pushes + 1
  end procedure
end submodule

submodule (stacks:storage) reports
  implicit none
  type, extends(tally) :: long_tally
    character(4) :: word = 'long'
  end type
contains
  module procedure summary
    class(tally), allocatable :: own
    own = long_tally(seen%pushes)
    select type (own)
    type is (long_tally)
      text = own%word // digit(own%pushes) // digit(size(self%items))
    end select
  contains
    character(2) function digit(n)
      integer, intent(in) :: n
      digit = ' ' // achar(48 + n)
    end function
  end procedure
end submodule

program submodules
  use stacks
  implicit none
  class(stack), allocatable :: first
  type(stack) :: second
  allocate (first)
  call first%push(1)
  call first%push(2)
  call push(second, 3)
  print '(a)', summary(first), summary(second)
end program
