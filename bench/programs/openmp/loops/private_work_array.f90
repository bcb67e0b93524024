! Each trip smooths one line through a private work array.
program private_work_array
  implicit none
  integer, parameter :: n = 200
  real(8), allocatable :: lines(:, :)
  real(8) :: work(n)
  integer :: i, line, round
  allocate (lines(n, 2000), source=1d0)
  do round = 1, 2000
    !$omp parallel do private(work, i)
    do line = 1, size(lines, 2)
      do i = 1, n
        work(i) = 0.5d0 * lines(i, line) + i
      end do
      do i = 2, n - 1
        lines(i, line) = 0.25d0 * (work(i - 1) + work(i + 1))
      end do
    end do
  end do
  print '(f0.1)', sum(lines)
end
