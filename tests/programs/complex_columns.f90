! Two stores to one element keep their order, even if only the run shows that the columns are the same.
module columns
  implicit none
contains
  subroutine butterfly(y, x, n, one, other)
    integer :: n, one, other, row
    complex :: y(n, 2), x(n)
    do row = 1, n
      y(row, one) = x(row)
      y(row, other) = x(row) * (0.0, 2.0)
    end do
  end subroutine

  ! `b` lies in the gaps of `a`.
  subroutine interleaved(a, b, x, one, other)
    complex :: a(:, :), b(:, :), x(:)
    integer :: one, other, i
    do i = 1, size(x)
      a(i, one) = x(i)
      a(i, other) = x(i) * 2
      b(i, one) = x(i) * 3
    end do
  end subroutine
end module

program complex_columns
  use columns
  implicit none
  complex :: x(64), y(64, 2), z(2, 64, 2)
  integer, volatile :: unknown = 1
  integer :: i, one, other

  x = [(cmplx(i, -i), i = 1, 64)]
  one = unknown
  other = unknown
  y = 0
  call butterfly(y, x, 64, one, other)
  print '(4f9.1)', sum(y, 1)
  call butterfly(y, x, 64, one, other + 1)
  print '(4f9.1)', sum(y, 1)
  z = 0
  call interleaved(z(1, :, :), z(2, :, :), x(:63 + unknown), one, other)
  print '(4f9.1)', sum(z(:, :, 1), 2)
end program
