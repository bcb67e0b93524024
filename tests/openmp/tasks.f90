! Tasks, their dependences, their loops and their reductions.
module work
  use omp_lib
  implicit none
contains
  recursive integer function fibonacci(n) result(f)
    integer, value :: n
    integer :: one, other
    f = n
    if (n < 2) return
    !$omp task shared(one) final(n < 6)
    one = fibonacci(n - 1)
    !$omp end task
    !$omp task shared(other) if(n > 8) untied mergeable priority(n)
    other = fibonacci(n - 2)
    !$omp end task
    !$omp taskwait
    f = one + other
  end

  ! The task outlives this frame, with the descriptors in it.
  subroutine later(out, given, text)
    integer, target :: out(:)
    integer :: given(:), local(3)
    character(*) :: text
    integer, allocatable :: extra(:)
    local = 1
    extra = [10, 20]
    !$omp task shared(out) firstprivate(given, text)
    out = sum(given) + sum(local) + sum(extra) + len_trim(text)
    !$omp end task
    local = 0
    extra = 0
  end

  recursive subroutine add_below(bins, depth)
    integer :: bins(3)
    integer, value :: depth
    !$omp task in_reduction(+: bins)
    bins(depth) = bins(depth) + depth
    if (depth > 1) call add_below(bins, depth - 1)
    !$omp end task
  end
end

program tasks
  use work
  implicit none
  integer :: i, j, f, results(4, 3), chain, side, log(3), total, bins(3), last, sizes(20), start, own, wrong
  integer(omp_event_handle_kind) :: event
  integer, allocatable :: spread(:)
  logical :: is_fulfilled, was_fulfilled
  save own
  !$omp threadprivate(own)

  wrong = 0
  !$omp parallel private(i, j, start)
  own = omp_get_thread_num()
  !$omp barrier
  !$omp single
  f = fibonacci(15)
  results = 0
  do i = 1, 3
    call later(results(::2, i), [i, i], 'ab  ')
  end do
  !$omp taskwait
  print '(*(i0, :, 1x))', f, results

  ! Only the inner tasks, or only their directives, use the index.
  sizes = 0
  !$omp taskgroup
  do i = 1, 10
    !$omp task
    !$omp task
    sizes(i) = sizes(i) + i
    !$omp end task
    !$omp end task
    !$omp task
    !$omp task final(i > 5)
    if (omp_in_final()) then
      !$omp atomic
      sizes(20) = sizes(20) + 1
    end if
    if (own /= omp_get_thread_num()) wrong = 1
    !$omp end task
    !$omp end task
  end do
  !$omp end taskgroup
  print '(*(i0, :, 1x))', sizes(:10), sizes(20), wrong

  chain = 1
  side = 0
  do i = 1, 3
    !$omp task depend(inout: chain)
    chain = 10 * chain + i
    !$omp end task
    !$omp task depend(in: chain) depend(out: log(i))
    log(i) = chain
    !$omp end task
    !$omp task depend(mutexinoutset: side)
    side = side + i
    !$omp end task
  end do
  !$omp task if(.false.) depend(in: side, log(3))
  print '(*(i0, :, 1x))', log, side
  !$omp end task

  total = 1
  bins = 0
  spread = [0, 0]
  !$omp taskgroup task_reduction(+: total, bins, spread)
  do i = 1, 20
    !$omp task in_reduction(+: total, spread)
    total = total + i
    spread(1 + mod(i, 2)) = spread(1 + mod(i, 2)) + 1
    !$omp task in_reduction(+: total)
    total = total + 1000
    !$omp end task
    !$omp end task
    call add_below(bins, 3)
  end do
  !$omp end taskgroup
  print '(*(i0, :, 1x))', total, bins, spread

  total = 0
  !$omp taskloop collapse(2) reduction(+: total, bins) lastprivate(last, i) num_tasks(5)
  do j = 1, 4
    do i = 10, 1, -3
      total = total + i * j
      bins(2) = bins(2) + 1
      last = 100 * j + i
    end do
  end do
  print '(*(i0, :, 1x))', total, bins, last

  start = 0
  !$omp taskloop grainsize(strict: 6) firstprivate(start)
  do i = 1, 20
    if (start == 0) start = i
    sizes(i) = start
  end do
  print '(*(i0, :, 1x))', sizes
  !$omp taskloop nogroup grainsize(100)
  do i = 1, 3
    log(i) = -i
  end do
  !$omp taskyield
  !$omp taskwait
  print '(*(i0, :, 1x))', log
  !$omp end single
  !$omp end parallel

  ! In flang, the second task does not wait for the event.
  is_fulfilled = .false.
  !$omp parallel num_threads(3)
  !$omp single
  !$omp task detach(event) depend(out: chain)
  chain = 0
  !$omp end task
  !$omp task depend(in: chain)
  !$omp atomic read
  was_fulfilled = is_fulfilled
  !$omp end task
  call linger
  !$omp atomic write seq_cst
  is_fulfilled = .true.
  call omp_fulfill_event(event)
  !$omp task detach(event)
  call omp_fulfill_event(event)
  !$omp end task
  !$omp end single
  !$omp end parallel
  print '(l1)', was_fulfilled
contains
  subroutine linger
    real(8) :: began
    began = omp_get_wtime()
    do while (omp_get_wtime() - began < 0.03)
    end do
  end
end
