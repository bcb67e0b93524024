! Reads and writes records that end where the accessible memory does.
module guard_page
  implicit none
  type, bind(c) :: t3
    integer(1) :: bytes(3)
  end type
  type, bind(c) :: t5
    integer(1) :: bytes(5)
  end type
  type, bind(c) :: t7
    integer(1) :: bytes(7)
  end type
  type, bind(c) :: t12
    integer(1) :: bytes(12)
  end type
  interface
    type(t3) function bump3(x) bind(c)
      import
      type(t3), value :: x
    end function
    type(t5) function bump5(x) bind(c)
      import
      type(t5), value :: x
    end function
    type(t7) function bump7(x) bind(c)
      import
      type(t7), value :: x
    end function
    type(t12) function bump12(x) bind(c)
      import
      type(t12), value :: x
    end function
  end interface
contains
  subroutine update3(x) bind(c)
    type(t3) :: x
    x = bump3(x)
  end subroutine
  subroutine update5(x) bind(c)
    type(t5) :: x
    x = bump5(x)
  end subroutine
  subroutine update7(x) bind(c)
    type(t7) :: x
    x = bump7(x)
  end subroutine
  subroutine update12(x) bind(c)
    type(t12) :: x
    x = bump12(x)
  end subroutine
end module
