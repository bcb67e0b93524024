! Each thread has a critical section to itself.
program uncontended_critical
  implicit none
  integer(8) :: totals(32, 2)
  integer :: i
  totals = 0
  !$omp parallel sections private(i)
  do i = 1, 40000000
    !$omp critical (first)
    totals(1, 1) = totals(1, 1) + i
    !$omp end critical (first)
  end do
  !$omp section
  do i = 1, 1000
    !$omp critical (second)
    totals(1, 2) = totals(1, 2) + i
    !$omp end critical (second)
  end do
  !$omp end parallel sections
  print '(2(i0, 1x))', totals(1, :)
end
