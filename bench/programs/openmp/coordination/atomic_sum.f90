! Threads add reals to cells that they share.
program atomic_sum
  implicit none
  real(8) :: cells(0:65535)
  integer :: i
  cells = 0
  !$omp parallel do
  do i = 1, 40000000
    !$omp atomic
    cells(iand(i * 13, 65535)) = cells(iand(i * 13, 65535)) + 0.5d0
  end do
  print '(f0.1)', sum(cells)
end
