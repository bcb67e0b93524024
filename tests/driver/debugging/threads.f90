subroutine fill(grid, scale)
  use omp_lib
  implicit none
  integer :: grid(:), scale, seed, work(2), i, total
  integer, save :: own
  !$omp threadprivate(own)
  seed = 5
  total = 1000
  !$omp parallel num_threads(2) firstprivate(seed) private(work)
  own = 70 + omp_get_thread_num()
  seed = seed + omp_get_thread_num()
  !$omp do reduction(+: total)
  do i = 1, 2
    work = [i, 2 * i]
    total = total + i
    if (i == 2) then
      grid(i) = scale * seed + work(2) ! @second
    end if
  end do
  !$omp end parallel
  grid(1) = total ! @after
end

program threads
  interface
    subroutine fill(grid, scale)
      integer :: grid(:), scale
    end
  end interface
  integer :: grid(3) = [7, 8, 9]
  call fill(grid, 10)
end
