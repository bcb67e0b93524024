! Whole-array intrinsics: Conway's game of life with shifts, masks and reductions.
program life
  implicit none
  integer, allocatable :: cells(:, :), around(:, :), start(:, :), heights(:)
  integer :: n, i, turn, total
  n = 64 + command_argument_count()
  allocate (cells(n, n), source=0)
  do i = 1, n - 7, 8
    cells(i:i + 2, i:i + 2) = reshape([0, 1, 0, 0, 0, 1, 1, 1, 1], [3, 3])
  end do
  start = cells
  total = 0
  ! A glider circles the torus in four generations for each cell of its width.
  do turn = 1, 4 * n * 20
    around = cells + cshift(cells, 1, 1) + cshift(cells, -1, 1)
    around = around + cshift(around, 1, 2) + cshift(around, -1, 2) - cells
    where (around == 3)
      cells = 1
    elsewhere (around /= 2)
      cells = 0
    end where
    heights = pack(spread([(i, i = 1, n)], 2, n), cells == 1)
    total = total + sum(heights) + count(around > 0) + maxval(sum(cells, 1))
  end do
  if (any(cells /= start)) error stop 'the gliders did not come back'
  print '(i0)', total
end program
