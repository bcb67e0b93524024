! A sparse solver: functions that return arrays, vector subscripts and reductions.
module sparse
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: matrix
    integer, allocatable :: first(:), columns(:)
    real(dp), allocatable :: values(:)
  end type
contains
  function times(a, x) result(y)
    type(matrix), intent(in) :: a
    real(dp), intent(in) :: x(:)
    real(dp) :: y(size(x))
    integer :: i, from, to
    do i = 1, size(x)
      from = a%first(i)
      to = a%first(i + 1) - 1
      y(i) = dot_product(a%values(from:to), x(a%columns(from:to)))
    end do
  end function

  subroutine solve(a, b, x)
    type(matrix), intent(in) :: a
    real(dp), intent(in) :: b(:)
    real(dp), intent(out) :: x(:)
    real(dp), allocatable :: r(:), p(:), q(:)
    real(dp) :: old, new, alpha
    x = 0
    r = b
    p = r
    new = dot_product(r, r)
    do while (new > 1d-18)
      q = times(a, p)
      alpha = new / dot_product(p, q)
      x = x + alpha * p
      r = r - alpha * q
      old = new
      new = dot_product(r, r)
      p = r + (new / old) * p
    end do
  end subroutine
end module

program conjugate_gradient
  use sparse
  implicit none
  integer, parameter :: side = 60, n = side * side
  type(matrix) :: a
  real(dp) :: wanted(n), x(n)
  integer :: i, near(5), round
  a = matrix([1], [integer ::], [real(dp) ::])
  do i = 1, n
    near = i + [-side, -1, 0, 1, side]
    a%columns = [a%columns, pack(near, near >= 1 .and. near <= n)]
    a%values = [a%values, pack(merge(4.0_dp, -1.0_dp, near == i), near >= 1 .and. near <= n)]
    a%first = [a%first, size(a%columns) + 1]
  end do
  do round = 1, 20
    wanted = [(mod(i * round, 13), i = 1, n)]
    call solve(a, times(a, wanted), x)
    if (.not. maxval(abs(x - wanted)) < 1d-5) error stop 'wrong solution'
  end do
  print '(i0)', nint(sum(x))
end program
