! Calls variadic C functions through fixed interfaces, several of them for one function.
module variadic
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    real(c_double) function add_three(kinds, a, b, c) bind(c, name="add_up")
      import
      character(kind=c_char), intent(in) :: kinds(*)
      real(c_double), value :: a, c
      integer(c_int), value :: b
    end function
    real(c_double) function add_many(kinds, a, b, c, d, e, f, g, h, i, j) bind(c, name="add_up")
      import
      character(kind=c_char), intent(in) :: kinds(*)
      integer(c_int64_t), value :: a
      real(c_double), value :: b, c, d, e, f, g, h, i, j
    end function
    real(c_double) function add_none(kinds) bind(c, name="add_up")
      import
      character(kind=c_char), intent(in) :: kinds(*)
    end function
    real(c_double) function add_promoted(kinds, a, b, c, d) bind(c)
      import
      character(kind=c_char), intent(in) :: kinds(*)
      real(c_float), value :: a
      integer(c_int8_t), value :: b
      logical(c_bool), value :: c
      character(kind=c_char), value :: d
    end function
  end interface
contains
  subroutine call_variadic(sums) bind(c)
    real(c_double), intent(out) :: sums(4)
    sums(1) = add_three("did" // c_null_char, 0.5d0, 20, 300d0)
    sums(2) = add_many("lddddddddd" // c_null_char, 2_c_int64_t**40, 1d0, 2d0, 4d0, 8d0, 16d0, 32d0, &
                       64d0, 128d0, 256d0)
    sums(3) = add_none(c_null_char)
    sums(4) = add_promoted("diii" // c_null_char, 0.25, -100_c_int8_t, .true._c_bool, "A")
  end subroutine
end module
