module kinds
  use iso_c_binding
  type, bind(c) :: pair
    real(c_float) :: re, im
  end type
  type, bind(c) :: mixed
    integer(c_int) :: count
    real(c_double) :: weight
  end type
  type, bind(c) :: large
    real(c_double) :: x(6)
  end type
  type, bind(c) :: word
    integer(c_int) :: bits
  end type
end module
