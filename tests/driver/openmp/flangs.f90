subroutine flangs_loop(total, trips)
  ! Otherwise flang keeps it in a register across the lock.
  integer, volatile :: total
  integer :: trips, own
  common /counter/ own
  !$omp threadprivate(/counter/)
  !$omp do
  do i = 1, 6000
    !$omp critical (tally)
    total = total + 1
    !$omp end critical (tally)
    own = own + 1
    trips = trips + 1
  end do
  !$omp end do nowait
end

subroutine flangs_team(total, wrong)
  integer :: total, wrong, trips, own
  common /counter/ own
  !$omp threadprivate(/counter/)
  !$omp parallel private(trips) reduction(+: wrong)
  own = 0
  trips = 0
  call our_loop(total, trips)
  if (own /= trips) wrong = wrong + 1
  !$omp end parallel
end
