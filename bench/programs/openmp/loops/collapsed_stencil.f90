! A five-point stencil whose two loops are collapsed.
program collapsed_stencil
  implicit none
  integer, parameter :: n = 400
  real(8), allocatable :: old(:, :), new(:, :)
  integer :: i, j, step
  allocate (old(0:n + 1, 0:n + 1), new(0:n + 1, 0:n + 1), source=0d0)
  old(0, :) = 100
  new(0, :) = 100
  do step = 1, 3000
    call relax(old, new, n)
    call relax(new, old, n)
  end do
  print '(f0.3)', sum(old)
contains
  subroutine relax(from, to, n)
    integer, intent(in) :: n
    real(8), intent(in) :: from(0:n + 1, 0:n + 1)
    real(8), intent(inout) :: to(0:n + 1, 0:n + 1)
    !$omp parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        to(i, j) = 0.25d0 * (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1))
      end do
    end do
  end
end
