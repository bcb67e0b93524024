! Each compiler's loop adds 6,000 under one lock, and counts its trips in each thread's COMMON.
subroutine our_loop(total, trips)
  integer :: total, trips, own
  common /counter/ own
  !$omp threadprivate(/counter/)
  !$omp do schedule(dynamic, 7)
  do i = 1, 6000
    !$omp critical (tally)
    total = total + 1
    !$omp end critical (tally)
    own = own + 1
    trips = trips + 1
  end do
  !$omp end do nowait
end

program mixing
  integer :: total, wrong, trips, own
  common /counter/ own
  !$omp threadprivate(/counter/)
  total = 0
  wrong = 0
  !$omp parallel private(trips) reduction(+: wrong)
  own = 0
  trips = 0
  call flangs_loop(total, trips)
  call clangs_loop(total, trips)
  call our_loop(total, trips)
  if (own /= trips) wrong = wrong + 1
  !$omp end parallel
  print '(i0, 1x, i0)', total, wrong
  call flangs_team(total, wrong)
  print '(i0, 1x, i0)', total, wrong
end
