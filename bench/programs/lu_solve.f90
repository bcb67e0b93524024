! Dense algebra: LU factorisation with pivoting, on assumed-shape arrays and sections.
module dense
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  subroutine swap(x, y)
    real(dp), intent(inout) :: x(:), y(:)
    real(dp) :: held(size(x))
    held = x
    x = y
    y = held
  end subroutine

  subroutine factor(a, pivots)
    real(dp), intent(inout) :: a(:, :)
    integer, intent(out) :: pivots(:)
    integer :: j, k, n
    n = size(a, 1)
    do k = 1, n
      pivots(k) = k - 1 + maxloc(abs(a(k:, k)), 1)
      if (pivots(k) /= k) call swap(a(k, :), a(pivots(k), :))
      a(k + 1:, k) = a(k + 1:, k) / a(k, k)
      do j = k + 1, n
        a(k + 1:, j) = a(k + 1:, j) - a(k + 1:, k) * a(k, j)
      end do
    end do
  end subroutine

  subroutine solve(a, pivots, b)
    real(dp), intent(in) :: a(:, :)
    integer, intent(in) :: pivots(:)
    real(dp), intent(inout) :: b(:)
    integer :: k
    do k = 1, size(b)
      if (pivots(k) /= k) b([k, pivots(k)]) = b([pivots(k), k])
    end do
    do k = 1, size(b)
      b(k + 1:) = b(k + 1:) - a(k + 1:, k) * b(k)
    end do
    do k = size(b), 1, -1
      b(k) = b(k) / a(k, k)
      b(:k - 1) = b(:k - 1) - a(:k - 1, k) * b(k)
    end do
  end subroutine
end module

program lu_solve
  use dense
  implicit none
  integer, parameter :: n = 150
  real(dp), allocatable :: a(:, :), lu(:, :), x(:), b(:)
  integer :: pivots(n), i, j, round
  allocate (a(n, n), x(n))
  do round = 1, 200
    do concurrent (i = 1:n, j = 1:n)
      a(i, j) = mod(i * i * 7 + j * j * j * 3 + i * j + round, 211) - 105
    end do
    x = [(real(mod(i + round, 9), dp), i = 1, n)]
    b = matmul(a, x)
    lu = a
    call factor(lu, pivots)
    call solve(lu, pivots, b)
    if (.not. maxval(abs(b - x)) < 1d-6) error stop 'wrong solution'
  end do
  print '(i0)', nint(sum(b))
end program
