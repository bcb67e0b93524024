! environment: KMP_TEAMS_THREAD_LIMIT=64
! Teams, and `target` regions, which run on the host.
program teams_and_targets
  use iso_c_binding
  use omp_lib
  implicit none
  integer :: i, total, hits(100), unmapped, mapped, copied, order, threads
  integer, allocatable :: list(:)
  integer, target :: from(4, 3), to(3, 2)
  type(c_ptr) :: memory
  integer(c_size_t), parameter :: zero = 0

  ! flang hangs here when a team has two threads.
  total = 0
  !$omp teams distribute parallel do num_teams(2) thread_limit(2) num_threads(2) reduction(+: total)
  do i = 1, 100
    total = total + i
  end do
  print '(a, 1x, i0)', 'reduction', total

  ! flang runs every iteration in every team.
  hits = 0
  !$omp teams num_teams(3)
  !$omp distribute parallel do schedule(dynamic) dist_schedule(static, 7)
  do i = 1, 100
    !$omp atomic
    hits(i) = hits(i) + 1
  end do
  !$omp end teams
  !$omp teams distribute simd num_teams(2)
  do i = 1, 99
    hits(i) = hits(i) + 10
  end do
  print '(a, 2(1x, i0))', 'distribute', count(hits == 11), hits(100)

  ! flang changes the scalar that is not mapped.
  unmapped = 1
  mapped = 2
  copied = 3
  list = [1, 2, 3]
  !$omp target map(tofrom: mapped) firstprivate(copied) private(total)
  total = unmapped + copied
  unmapped = 10
  copied = 30
  mapped = mapped + total
  list = 2 * list
  !$omp end target
  print '(a, *(1x, i0))', 'target', unmapped, mapped, copied, list

  threads = omp_get_max_threads()
  !$omp target
  call omp_set_num_threads(threads + 1)
  !$omp end target
  print '(a, 1x, l1)', 'settings', omp_get_max_threads() == threads

  order = 0
  !$omp parallel
  !$omp single
  !$omp task depend(out: order)
  order = 1
  !$omp end task
  !$omp target enter data map(to: order) depend(inout: order) nowait
  !$omp target map(order) depend(inout: order) nowait
  order = 10 * order + 2
  !$omp end target
  !$omp target update from(order) depend(inout: order)
  !$omp target exit data map(delete: order)
  !$omp end single
  !$omp end parallel
  print '(a, 1x, i0)', 'depend', order

  call scale(hits(::10))

  from = reshape([(i, i = 1, 12)], [4, 3])
  to = 0
  associate (host => omp_get_initial_device())
    memory = omp_target_alloc(48_c_size_t, host)
    i = omp_target_memcpy(memory, c_loc(from), 48_c_size_t, zero, zero, host, host)
    i = i + omp_target_memcpy_rect(c_loc(to), memory, 4_c_size_t, 2, [2_c_size_t, 2_c_size_t], [zero, 1_c_size_t], &
      [1_c_size_t, 2_c_size_t], [2_c_size_t, 3_c_size_t], [3_c_size_t, 4_c_size_t], host, host)
    print '(a, *(1x, i0))', 'memory', i, omp_target_is_present(memory, host), to
    call omp_target_free(memory, host)
  end associate
contains
  subroutine scale(values, missing)
    integer :: values(:), at
    integer, optional :: missing(:)
    logical :: is_there
    !$omp target data map(values, missing)
    !$omp target teams distribute parallel do map(from: is_there)
    do at = 1, size(values)
      values(at) = at
      if (at == 1) is_there = present(missing)
    end do
    !$omp end target data
    print '(a, 1x, i0, 1x, l1)', 'assumed shape', sum(values), is_there
  end
end
