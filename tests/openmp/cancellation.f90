! environment: OMP_CANCELLATION=true
! flang hangs if a thread is at a barrier when another cancels the region.
program cancellation
  use omp_lib
  implicit none
  integer :: i, round, passed, reached, total, hits(50), found
  integer, allocatable :: own(:)

  passed = 0
  do round = 1, 30
    !$omp parallel private(own) reduction(+: passed)
    own = [1, 2]
    do i = 1, 2
      if (omp_get_thread_num() == mod(round, omp_get_num_threads())) then
        !$omp cancel parallel
      end if
      !$omp do reduction(+: total)
      do found = 1, 4
        total = total + 0
      end do
    end do
    !$omp barrier
    passed = passed + 1
    !$omp end parallel
  end do
  print '(a, 1x, i0)', 'past the barrier', passed

  ! Cancelling a loop ends only that loop, also in a region that could be cancelled itself.
  reached = 0
  hits = 0
  !$omp parallel private(round)
  do round = 1, 20
    !$omp cancel parallel if(round > 100)
    !$omp do schedule(dynamic)
    do i = 1, 1000
      !$omp cancel do if(i == 7)
      !$omp cancellation point do
    end do
    !$omp do schedule(dynamic)
    do i = 1, 50
      !$omp cancellation point do
      hits(i) = hits(i) + 1
      if (i > 100) then
        !$omp cancel do
      end if
    end do
  end do
  !$omp sections
  !$omp cancel sections
  reached = -1
  !$omp end sections
  !$omp single
  reached = reached + 1
  !$omp end single
  !$omp end parallel
  print '(a, 1x, l1, 1x, i0)', 'loops', all(hits == 20), reached

  found = 0
  !$omp parallel
  !$omp single
  !$omp taskgroup
  !$omp task if(.false.)
  found = 1
  !$omp cancel taskgroup
  found = 2
  !$omp end task
  !$omp task
  !$omp cancellation point taskgroup
  found = 3
  !$omp end task
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  print '(a, 1x, i0)', 'taskgroup', found
end
