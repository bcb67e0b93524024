! A staggered stencil in array syntax, on allocatable components behind a type-bound procedure.
module waves
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: basin
    integer :: n
    real(dp) :: dt = 0.2_dp
    real(dp), allocatable :: h(:, :), u(:, :), v(:, :)
  contains
    procedure :: advance
  end type
contains
  subroutine advance(self)
    class(basin), intent(inout) :: self
    integer :: i, j
    associate (n => self%n)
      self%u(2:n, :) = self%u(2:n, :) - self%dt * (self%h(2:n, :) - self%h(1:n - 1, :))
      self%v(:, 2:n) = self%v(:, 2:n) - self%dt * (self%h(:, 2:n) - self%h(:, 1:n - 1))
    end associate
    do j = 1, self%n
      do i = 1, self%n
        self%h(i, j) = self%h(i, j) - self%dt * (self%u(i + 1, j) - self%u(i, j) + self%v(i, j + 1) - self%v(i, j))
      end do
    end do
  end subroutine
end module

program wave_fields
  use waves
  implicit none
  class(basin), allocatable :: sea
  integer :: turn
  allocate (sea)
  sea%n = 100
  allocate (sea%h(100, 100), sea%u(101, 100), sea%v(100, 101), source=0.0_dp)
  sea%h(41:50, 41:50) = 1
  do turn = 1, 6000
    call sea%advance()
  end do
  if (abs(sum(sea%h) - 100) > 1d-6) error stop 'water was lost'
  print '(f0.4)', sum(sea%h**2)
end program
