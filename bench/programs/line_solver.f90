! Rows and columns of an assumed-shape array, passed to an old routine that needs them contiguous.
module lines
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  ! Solves (1 + 2r) x(i) - r x(i-1) - r x(i+1) = b(i), with zero-flux boundaries.
  subroutine relax(n, x, r)
    integer, intent(in) :: n
    real(dp), intent(inout) :: x(n)
    real(dp), intent(in) :: r
    real(dp) :: upper(n), pivot
    integer :: i
    upper(1) = r / (1 + r)
    x(1) = x(1) / (1 + r)
    do i = 2, n
      pivot = 1 / (1 + merge(r, 2 * r, i == n) - r * upper(i - 1))
      upper(i) = r * pivot
      x(i) = (x(i) + r * x(i - 1)) * pivot
    end do
    do i = n - 1, 1, -1
      x(i) = x(i) + upper(i) * x(i + 1)
    end do
  end subroutine

  subroutine sweep(u, r)
    real(dp), intent(inout) :: u(:, :)
    real(dp), intent(in) :: r
    integer :: k
    do k = 1, size(u, 2)
      call relax(size(u, 1), u(:, k), r)
    end do
    do k = 1, size(u, 1)
      call relax(size(u, 2), u(k, :), r)
    end do
  end subroutine
end module

program line_solver
  use lines
  implicit none
  real(dp), allocatable :: u(:, :)
  integer :: turn
  allocate (u(24, 24), source=1.0_dp)
  u(1:4, 1:4) = 37
  do turn = 1, 15000
    call sweep(u, 0.001_dp)
  end do
  if (abs(sum(u) - 1152) > 1d-6) error stop 'heat was lost'
  print '(f0.4)', u(1, 1)
end program
