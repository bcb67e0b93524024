! Making and combining the copies of 16,384 bins costs more than the loop.
program wide_histogram
  implicit none
  integer :: bins(0:16383), i, round
  bins = 0
  do round = 1, 60000
    !$omp parallel do reduction(+: bins)
    do i = 1, 1000
      bins(iand(i * 37 + round, 16383)) = bins(iand(i * 37 + round, 16383)) + 1
    end do
  end do
  print '(3(i0, 1x))', bins(0), bins(100), maxval(bins)
end
