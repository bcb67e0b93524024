! Molecules in a periodic box, as module arrays of coordinates, with a histogram of their distances.
module liquid
  implicit none
  integer, parameter :: dp = kind(1d0), n = 343
  real(dp), parameter :: side = 8.4_dp, cutoff = 2.5_dp
  real(dp), allocatable :: x(:, :), v(:, :), f(:, :)
  integer :: shells(0:25) = 0
contains
  subroutine forces
    real(dp) :: d(3), r2, s
    integer :: i, j
    f = 0
    do i = 1, n - 1
      do j = i + 1, n
        d = x(:, i) - x(:, j)
        d = d - side * anint(d / side)
        r2 = dot_product(d, d)
        if (r2 > cutoff**2) cycle
        s = 1 / r2**3
        f(:, i) = f(:, i) + 24 * s * (2 * s - 1) / r2 * d
        f(:, j) = f(:, j) - 24 * s * (2 * s - 1) / r2 * d
        shells(nint(10 * sqrt(r2))) = shells(nint(10 * sqrt(r2))) + 1
      end do
    end do
  end subroutine
end module

program molecules
  use liquid
  implicit none
  integer :: i
  allocate (x(3, n), v(3, n), f(3, n))
  do i = 1, n
    x(:, i) = 1.2_dp * [mod(i, 7), mod(i / 7, 7), mod(i / 49, 7)]
    v(:, i) = 0.1_dp * [mod(i, 7) - 3, mod(3 * i, 7) - 3, mod(i / 7, 7) - 3]
  end do
  do i = 1, 300
    call forces
    v = v + 0.002_dp * f
    x = x + 0.002_dp * v
    x = x - side * floor(x / side)
  end do
  if (.not. all(abs(sum(v, 2)) < 1d-8)) error stop 'momentum was not kept'
  print '(i0)', maxloc(shells)
end program
