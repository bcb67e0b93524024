! Dense algebra in the style of FORTRAN 77: explicit shapes, leading dimensions, plain loops.
subroutine multiply(m, n, k, a, lda, b, ldb, c, ldc)
  integer m, n, k, lda, ldb, ldc, i, j, l
  double precision a(lda, *), b(ldb, *), c(ldc, *), factor
  do j = 1, n
    do i = 1, m
      c(i, j) = 0
    end do
    do l = 1, k
      factor = b(l, j)
      do i = 1, m
        c(i, j) = c(i, j) + factor * a(i, l)
      end do
    end do
  end do
end subroutine

program matrix_product
  implicit none
  integer, parameter :: n = 160
  double precision :: a(n, n), b(n, n), c(n, n)
  integer :: i, j, round
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(i + 3 * j, 7)
      b(i, j) = mod(5 * i + j, 11)
    end do
  end do
  do round = 1, 200
    a(1, 1) = round
    call multiply(n, n, n, a, n, b, n, c, n)
    if (sum(c) /= dot_product(sum(a, 1), sum(b, 2))) error stop 'wrong product'
  end do
  print '(i0)', nint(sum(c))
end program
