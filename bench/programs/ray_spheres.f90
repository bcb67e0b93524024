! Derived types with overloaded operators, and polymorphic objects in a list.
module scenery
  implicit none
  type :: vector
    real :: x = 0, y = 0, z = 0
  end type
  type, abstract :: solid
  contains
    procedure(distance_to), deferred :: distance
  end type
  abstract interface
    pure real function distance_to(self, from, along)
      import
      class(solid), intent(in) :: self
      type(vector), intent(in) :: from, along
    end function
  end interface
  type, extends(solid) :: sphere
    type(vector) :: centre
    real :: radius
  contains
    procedure :: distance => to_sphere
  end type
  type :: slot
    class(solid), allocatable :: it
  end type
  interface operator(-)
    module procedure minus
  end interface
  interface operator(*)
    module procedure scaled, dot
  end interface
contains
  elemental type(vector) function minus(a, b)
    type(vector), intent(in) :: a, b
    minus = vector(a%x - b%x, a%y - b%y, a%z - b%z)
  end function

  elemental type(vector) function scaled(s, a)
    real, intent(in) :: s
    type(vector), intent(in) :: a
    scaled = vector(s * a%x, s * a%y, s * a%z)
  end function

  elemental real function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y + a%z * b%z
  end function

  pure real function to_sphere(self, from, along)
    class(sphere), intent(in) :: self
    type(vector), intent(in) :: from, along
    type(vector) :: apart, across
    apart = self%centre - from
    across = apart - (apart * along) * along
    to_sphere = huge(1.0)
    if (across * across < self%radius**2) to_sphere = apart * along - sqrt(self%radius**2 - across * across)
  end function
end module

program ray_spheres
  use scenery
  implicit none
  integer, parameter :: n = 400
  type(slot) :: scene(25)
  type(vector) :: eye
  real :: nearest
  integer :: i, j, k, hits
  do k = 1, 25
    allocate (scene(k)%it, source=sphere(vector(0.1 + 0.2 * mod(k, 5), 0.1 + 0.2 * ((k - 1) / 5), k), 0.08))
  end do
  hits = 0
  do j = 1, n
    do i = 1, n
      eye = (1.0 / n) * vector(i - 0.5, j - 0.5, 0)
      nearest = huge(1.0)
      do k = 1, size(scene)
        nearest = min(nearest, scene(k)%it%distance(eye, vector(0, 0, 1)))
      end do
      if (nearest < 100) hits = hits + 1
    end do
  end do
  if (abs(hits / real(n * n) - 25 * 3.14159 * 0.08**2) > 0.002) error stop 'wrong area'
  print '(i0)', hits / 100
end program
