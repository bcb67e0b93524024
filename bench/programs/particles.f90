! Particles as records with vectors of three, and functions that return such vectors.
module gravity
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: particle
    real(dp) :: position(3), velocity(3), mass
  end type
contains
  pure function cross(a, b) result(c)
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: c(3)
    c = [a(2) * b(3) - a(3) * b(2), a(3) * b(1) - a(1) * b(3), a(1) * b(2) - a(2) * b(1)]
  end function

  pure function pull(apart) result(force)
    real(dp), intent(in) :: apart(:)
    real(dp) :: force(size(apart))
    force = apart / (norm2(apart) + 0.1_dp)**3
  end function

  subroutine advance(bodies, dt)
    type(particle), intent(inout) :: bodies(:)
    real(dp), intent(in) :: dt
    real(dp) :: force(3)
    integer :: i, j
    do i = 1, size(bodies)
      do j = i + 1, size(bodies)
        force = pull(bodies(j)%position - bodies(i)%position)
        bodies(i)%velocity = bodies(i)%velocity + dt * bodies(j)%mass * force
        bodies(j)%velocity = bodies(j)%velocity - dt * bodies(i)%mass * force
      end do
    end do
    do i = 1, size(bodies)
      bodies(i)%position = bodies(i)%position + dt * bodies(i)%velocity
    end do
  end subroutine

  function spin(bodies)
    type(particle), intent(in) :: bodies(:)
    real(dp) :: spin(3)
    integer :: i
    spin = 0
    do i = 1, size(bodies)
      spin = spin + bodies(i)%mass * cross(bodies(i)%position, bodies(i)%velocity)
    end do
  end function
end module

program particles
  use gravity
  implicit none
  type(particle), allocatable :: bodies(:)
  real(dp) :: before(3)
  integer :: i
  allocate (bodies(100))
  do i = 1, size(bodies)
    bodies(i) = particle([mod(i, 5), mod(i / 5, 5), i / 25], [mod(i, 3), mod(i, 7), 0] / 9.0_dp, 1 + mod(i, 2))
  end do
  before = spin(bodies)
  do i = 1, 600
    call advance(bodies, 0.001_dp)
    if (.not. all(abs(spin(bodies) - before) < 1d-8)) error stop 'angular momentum was lost'
  end do
  print '(3(f0.3, 1x))', spin(bodies)
end program
