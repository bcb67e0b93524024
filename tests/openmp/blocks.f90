! The constructs whose body is a plain block, and what our other passes must get right with threads.
module helpers
  use omp_lib
  implicit none
contains
  ! Another thread changes the dummy while this one waits.
  subroutine count_up(counter, times)
    integer :: counter, times, i
    do i = 1, times
      !$omp critical
      counter = counter + 1
      !$omp end critical
    end do
  end

  integer function apply(f, x)
    interface
      integer function f(x)
        integer, intent(in) :: x
      end
    end interface
    integer, intent(in) :: x
    apply = f(x)
  end

  ! Its result and its temporaries must be each thread's own, once it is inlined.
  pure function doubled(x)
    !$omp declare simd
    integer, intent(in) :: x(:)
    integer :: doubled(size(x))
    doubled = 2 * x(size(x):1:-1)
  end

  ! A closure lasts as long as its host, though a region made it.
  subroutine closures(offset)
    integer :: offset, at, total
    procedure(integer), pointer :: kept
    total = 0
    !$omp parallel do reduction(+: total)
    do at = 1, 100
      total = total + apply(shifted, at)
      if (at == 100) kept => shifted
    end do
    print '(a, 2(1x, i0))', 'closures', total, kept(1)
  contains
    integer function shifted(x)
      integer, intent(in) :: x
      shifted = x + offset
    end
  end

  recursive integer function leaves(depth) result(total)
    integer, intent(in) :: depth
    integer :: i, padding(20000)
    padding = 1
    total = padding(depth + 1)
    if (depth == 0) return
    total = 0
    !$omp parallel do reduction(+: total) if(depth > 5)
    do i = 1, 2
      total = total + leaves(depth - 1)
    end do
  end
end

program blocks
  use helpers
  use ieee_arithmetic
  implicit none
  integer :: i, j, counter, threads, chosen, rows(4, 200), a(5, 5), b(5, 5), inner
  real :: x(100), y(100), total

  counter = 0
  chosen = 0
  !$omp parallel proc_bind(close)
  call count_up(counter, 2000)
  !$omp master
  threads = omp_get_num_threads()
  !$omp end master
  !$omp barrier
  !$omp masked filter(threads - 1)
  chosen = chosen + omp_get_thread_num() + 1
  !$omp end masked
  !$omp flush
  !$omp end parallel
  print '(a, 2(1x, l1))', 'critical', counter == 2000 * threads, chosen == threads

  inner = 0
  call omp_set_max_active_levels(2)
  !$omp parallel num_threads(2) private(i)
  i = omp_get_thread_num() + 1
  !$omp parallel num_threads(3) firstprivate(i)
  !$omp critical (nested) hint(omp_sync_hint_contended)
  inner = inner + i * omp_get_level()
  !$omp end critical (nested)
  !$omp end parallel
  !$omp end parallel
  !$omp parallel if(inner < 0)
  inner = inner + 100 * omp_get_num_threads()
  !$omp end parallel
  print '(a, 2(1x, i0))', 'nested', inner, leaves(7)

  !$omp parallel do
  do j = 1, 200
    block
      integer :: local(4)
      character(:), allocatable :: text
      text = repeat('x', j)
      local = doubled([1, 2, 3, 4] * j)
      rows(:, j) = cshift(local, 1) + len(text)
    end block
  end do
  print '(a, 1x, l1)', 'temporaries', all([(all(rows(:, j) == [7, 5, 3, 9] * j), j = 1, 200)])

  call closures(5)

  x = [(i, i = 1, 100)]
  a = reshape([(i, i = 1, 25)], [5, 5])
  b = 0
  !$omp parallel
  !$omp workshare
  y = 2 * x
  total = sum(y)
  where (x > 50) y = 0
  x = x + y(100:1:-1)
  !$omp end workshare
  !$omp workshare
  forall (i = 1:5)
    where (a(i, :) >= 23) a(i, :) = a(i, :) * 10
    forall (j = 1:2) b(2 * j:2 * j + 1, i) = b(2 * j:2 * j + 1, i) + j
  end forall
  !$omp end workshare
  !$omp end parallel
  print '(a, 4(1x, i0))', 'workshare', nint(total), nint(sum(x)), sum(a), sum(b)

  call rounding
contains
  ! The outlined loop is as strict as its procedure.
  subroutine rounding
    real :: thirds(2)
    integer :: at
    !$omp parallel do
    do at = 1, 2
      call ieee_set_rounding_mode(merge(ieee_up, ieee_down, at == 1))
      thirds(at) = real(counter / counter) / 3
      call ieee_set_rounding_mode(ieee_nearest)
    end do
    print '(a, 1x, l1)', 'rounding', thirds(1) > thirds(2)
  end
end
