! The indices of do concurrent and forall may be nested in any order that the program cannot see.
module nests
  implicit none
contains
  subroutine in_any_order(a, b, n)
    integer :: n, a(n, n), b(n, n), i, j
    do concurrent (i = 1:n, j = 1:n)
      a(i, j) = i + 100 * j
    end do
    forall (i = 1:n, j = 1:n) b(i, j) = a(i, j) * i - j
    do concurrent (i = n:1:-3, j = 2:n:2, i > j)
      a(i, j) = -b(i, j)
    end do
  end subroutine

  subroutine with_output(a)
    integer :: a(:, :), i, j
    do concurrent (i = 1:2, j = 1:2)
      print '(i0)', a(i, j)
    end do
  end subroutine

  ! Nothing comes after the last index.
  subroutine up_to_huge(a, b, c, low, high, n)
    integer(8) :: low, high, n, i, j, k
    real :: a(n, n), b(n, n), c(n, low:high)
    do concurrent (j = low:high)
      do i = 1, n
        a(j - low + 1, i) = real(i)
      end do
    end do
    b = 2
    do concurrent (k = low:high)
      c(:, k) = matmul(a, b(:, k - low + 1))
    end do
  end subroutine
end module

program concurrent_nests
  use nests
  implicit none
  integer, parameter :: n = 40
  integer :: a(n, n), b(n, n), i
  real :: x(n, n), y(n, n), z(n, n)
  integer(8), volatile :: high = huge(high)

  call in_any_order(a, b, n)
  print '(4(i0, 1x))', sum(a), sum(b), sum(a(:, 2) * [(i, i = 1, n)]), b(3, 7)
  call with_output(a)
  z = 0
  call up_to_huge(x, y, z, high - (n - 1), high + 0, int(n, 8))
  print '(2f10.1)', sum(x), sum(z)
end program
