! A small procedure that updates a threadprivate scalar.
module generator
  implicit none
  integer(8) :: state = 1
  !$omp threadprivate(state)
contains
  integer function draw()
    state = iand(state * 1103515245 + 12345, 2147483647_8)
    draw = int(shiftr(state, 20))
  end
end

program thread_counter
  use generator
  implicit none
  integer(8) :: total
  integer :: stream, i
  total = 0
  !$omp parallel do private(i) reduction(+: total)
  do stream = 1, 4000
    state = stream
    do i = 1, 100000
      total = total + draw()
    end do
  end do
  print '(i0)', total
end
