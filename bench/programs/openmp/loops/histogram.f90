! A histogram by an array reduction.
program histogram
  implicit none
  integer, allocatable :: samples(:)
  integer :: bins(0:255), i, round
  samples = [(int(mod(i * 7919_8, 100003_8)), i = 1, 1000000)]
  bins = 0
  do round = 1, 800
    !$omp parallel do reduction(+: bins)
    do i = 1, size(samples)
      bins(iand(samples(i) + round, 255)) = bins(iand(samples(i) + round, 255)) + 1
    end do
  end do
  print '(3(i0, 1x))', bins(0), bins(100), maxval(bins)
end
