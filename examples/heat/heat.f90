! Heat spreads along a rod. The solver is Fortran; the rod's material and the report are C.
program heat
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none

  type, bind(c) :: material
    real(c_double) :: diffusivity
    integer(c_int) :: steps
  end type

  interface
    function choose_material() bind(c)
      import :: material
      type(material) :: choose_material
    end function

    subroutine report(rod, temperature, points) bind(c)
      import :: c_double, c_int, material
      type(material), value :: rod
      real(c_double), intent(in) :: temperature(*)
      integer(c_int), value :: points
    end subroutine
  end interface

  integer, parameter :: n = 7
  type(material) :: rod
  real(c_double) :: t(n)
  integer :: step

  rod = choose_material()
  t = 0
  t(4) = 64
  do step = 1, rod%steps
    t(2:n-1) = t(2:n-1) + rod%diffusivity * (t(:n-2) - 2 * t(2:n-1) + t(3:))
  end do
  call report(rod, t, n)
end program
