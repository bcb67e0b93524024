! Every schedule runs each iteration once, whatever the bounds, and leaves the right last values.
program schedules
  use omp_lib
  implicit none
  integer :: hits(-20:40), i, j, k, n, last, step, order(30), taken, owner(12)
  integer(8) :: wide, total
  integer(1) :: narrow
  integer :: cube(4, 3, 5)

  call omp_set_schedule(omp_sched_guided, 3)
  do step = -7, 7, 2
    hits = 0
    !$omp parallel
    !$omp do schedule(static)
    do i = -2 * step, step, step
      hits(i) = hits(i) + 1
    end do
    !$omp do schedule(static, 2)
    do i = -2 * step, 2 * step, step
      hits(i) = hits(i) + 10
    end do
    !$omp do schedule(dynamic)
    do i = 1, 9, step
      hits(i) = hits(i) + 100
    end do
    !$omp do schedule(monotonic: dynamic, 4)
    do i = 30, 11, step
      hits(i) = hits(i) + 1000
    end do
    !$omp do schedule(guided, 2)
    do i = 0, 40
      hits(i) = hits(i) + 10000
    end do
    !$omp do schedule(runtime)
    do i = -20, 0
      hits(i) = hits(i) + 100000
    end do
    !$omp do schedule(auto)
    do i = 5, 4
      hits(i) = -1
    end do
    !$omp end parallel
    print '(i0, 1x, i0)', step, sum(int(hits, 8) * [(i, i = 1, size(hits))])
  end do

  ! The bounds are those on entry, though the loop changes the variable.
  n = 10
  !$omp parallel do firstprivate(n) lastprivate(i, last) schedule(dynamic)
  do i = 1, n, 3
    n = 100
    last = 2 * i
  end do
  print '(a, 2(1x, i0))', 'lastprivate', i, last

  ! One more step would overflow.
  last = 0
  !$omp parallel do lastprivate(last)
  do i = huge(i) - 10, huge(i) - 1, 4
    last = huge(i) - i
  end do
  print '(a, 1x, i0)', 'near huge', last

  total = 0
  !$omp parallel reduction(+: total)
  !$omp do schedule(dynamic, 1000000000)
  do wide = 1, 30000000000_8, 10000000000_8
    total = total + wide
  end do
  !$omp do
  do narrow = -100_1, 100_1, 50_1
    total = total + abs(narrow)
  end do
  !$omp end parallel
  print '(a, 1x, i0)', 'kinds', total

  do n = 1, 7, 3
    cube = 0
    !$omp parallel do collapse(3) schedule(static, n) lastprivate(i, j, k)
    do k = 5, 1, -2
      do j = 1, 3
        do i = 2, 4
          if (i == 3 .and. j == 2) cycle
          cube(i, j, k) = cube(i, j, k) + i + 10 * j + 100 * k
        end do
      end do
    end do
    print '(a, 5(1x, i0))', 'collapse', sum(cube), count(cube /= 0), i, j, k
  end do
  n = 0
  !$omp parallel do collapse(2)
  do k = 1, 5
    do j = 1, n
      cube = -1
    end do
  end do
  print '(a, 1x, i0)', 'empty collapse', minval(cube)

  taken = 0
  !$omp parallel do ordered schedule(dynamic, 2) collapse(2)
  do j = 1, 5
    do i = 1, 6
      if (i == 4) cycle
      !$omp ordered
      taken = taken + 1
      order(taken) = 10 * j + i
      !$omp end ordered
    end do
  end do
  print '(a, *(1x, i0))', 'ordered', order(:taken)

  !$omp parallel do schedule(static, 2) num_threads(3)
  do i = 1, 12
    owner(i) = omp_get_thread_num()
  end do
  print '(a, *(1x, i0))', 'owners', owner

  ! flang leaves garbage here.
  j = 5
  !$omp parallel do linear(j: 3) schedule(dynamic)
  do i = 1, 12
    owner(i) = j
    j = j + 3
  end do
  print '(a, *(1x, i0))', 'linear', owner, j

  j = 1
  !$omp parallel do simd linear(j: 2) lastprivate(last) order(concurrent)
  do i = 1, 12
    owner(i) = j
    j = j + 2
    last = -i
  end do
  print '(a, *(1x, i0))', 'simd', owner, j, last

  !$omp parallel
  !$omp do order(concurrent)
  do i = 1, 12
    owner(i) = i
  end do
  !$omp loop order(concurrent)
  do i = 1, 12
    owner(i) = owner(i) * 2
  end do
  !$omp end parallel
  !$omp parallel do reduction(-: total)
  do i = 1, 12
    total = total - owner(i)
  end do
  print '(a, 1x, i0)', 'loop', total

  taken = 0
  !$omp tile sizes(2, 3)
  do j = 1, 3
    do i = 1, 4
      taken = taken + 1
      order(taken) = 10 * j + i
    end do
  end do
  !$omp unroll
  do i = 1, 2
    order(taken + i) = i
  end do
  print '(a, *(1x, i0))', 'tile', order(:taken + 2)
end
