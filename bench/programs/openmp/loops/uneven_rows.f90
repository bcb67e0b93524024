! Rows of the Mandelbrot set, handed out one at a time.
program uneven_rows
  implicit none
  integer, parameter :: n = 1000
  integer :: row, column, steps
  integer(8) :: total
  real(8) :: x, y, next
  total = 0
  !$omp parallel do schedule(dynamic) private(column, steps, x, y, next) reduction(+: total)
  do row = 1, n
    do column = 1, n
      x = 0
      y = 0
      do steps = 1, 600
        if (x * x + y * y > 4) exit
        next = x * x - y * y + (3d0 * column / n - 2)
        y = 2 * x * y + (2d0 * row / n - 1)
        x = next
      end do
      total = total + steps
    end do
  end do
  print '(i0)', total / 100000
end
