! Outer iterations that update the same elements may run side by side only if each element keeps its order.
module sweeps
  implicit none
contains
  subroutine in_order(y, a, i, j)
    integer :: y(:), a(:, :), i, j
    do j = 1, size(a, 2)  ! jammed
      do i = 1, size(y)
        y(i) = 2 * y(i) + a(i, j)
      end do
    end do
  end subroutine

  subroutine scaled(y, a, factor)
    integer :: y(:), a(:, :), factor, j
    do j = 1, size(a, 2)  ! jammed
      factor = j * j
      y = factor * a(:, j) - y
    end do
  end subroutine

  subroutine from_the_next(y, a)
    integer :: y(:), a(:, :), i, j
    do j = 1, size(a, 2)
      do i = 1, size(y) - 1
        y(i) = y(i + 1) + a(i, j)
      end do
    end do
  end subroutine

  subroutine from_the_last(y, a)
    integer :: y(:), a(:, :), i, j, t
    do j = 1, size(a, 2)
      t = mod(y(size(y)), 7)
      do i = 1, size(y)
        y(i) = y(i) + t * a(i, j)
      end do
    end do
  end subroutine
end module

program accumulations
  use sweeps
  implicit none
  integer :: y(37), a(37, 9), i, j, n, factor
  a = reshape([(mod(i * 13, 11), i = 1, size(a))], shape(a))
  do n = 0, 9
    y = 1
    i = -1
    factor = -1
    call in_order(y, a(:, :n), i, j)
    call scaled(y, a(:, :n), factor)
    call from_the_next(y, a(:, :n))
    call from_the_last(y, a(:, :n))
    print '(*(i0, :, 1x))', i, j, factor, y(1), y(20), sum(y)
  end do
end program
