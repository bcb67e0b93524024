! A five-point stencil on assumed-shape arrays, with loops. Heat is conserved.
module diffusion
  implicit none
contains
  subroutine mirror(u)
    real, intent(inout) :: u(0:, 0:)
    integer :: m, n
    m = ubound(u, 1)
    n = ubound(u, 2)
    u(0, :) = u(1, :)
    u(m, :) = u(m - 1, :)
    u(:, 0) = u(:, 1)
    u(:, n) = u(:, n - 1)
  end subroutine

  subroutine step(u, v, rate)
    real, intent(in) :: u(0:, 0:), rate
    real, intent(out) :: v(0:, 0:)
    integer :: i, j
    do j = 1, ubound(u, 2) - 1
      do i = 1, ubound(u, 1) - 1
        v(i, j) = u(i, j) + rate * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j))
      end do
    end do
    call mirror(v)
  end subroutine
end module

program heat_stencil
  use diffusion
  implicit none
  real, allocatable :: u(:, :), v(:, :)
  integer :: n, turn
  n = 200 + command_argument_count()
  allocate (u(0:n + 1, 0:n + 1), v(0:n + 1, 0:n + 1))
  u = 1
  u(51:100, 51:100) = 9
  do turn = 1, 4000
    call step(u, v, 0.2)
    call step(v, u, 0.2)
  end do
  if (abs(sum(dble(u(1:n, 1:n))) - (n * n + 20000)) > 1) error stop 'heat was lost'
  print '(f0.2)', u(75, 75)
end program
