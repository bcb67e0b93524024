! Matrix products in every form that is multiplied in blocks, and some that must not be. All values are small
! whole numbers, so every sum is exact with or without fused multiply-adds.
module products
  implicit none
contains
  pure function whole_numbers(rows, columns, salt) result(x)
    integer, intent(in) :: rows, columns, salt
    real(8) :: x(rows, columns)
    integer :: i
    x = reshape([(mod(i * 37 + i / 7 + salt, 11) - 5, i = 1, size(x))], shape(x))
  end

  subroutine show(name, x)
    character(*) :: name
    real(8) :: x(:, :)
    print '(a, 2(1x, i0))', name, nint(sum(x), 8), nint(sum(x * whole_numbers(size(x, 1), size(x, 2), 3)), 8)
  end

  subroutine intrinsics(a, b)
    real(8) :: a(:, :), b(:, :)
    real(4), allocatable :: a4(:, :), b4(:, :)
    complex(8), allocatable :: az(:, :), bz(:, :), z(:, :)
    complex(4), allocatable :: ac(:, :), bc(:, :), c(:, :)
    real(8) :: turned(size(a, 2), size(a, 1)), rows(size(b, 2), size(a, 1))
    call show('matmul', matmul(a, b))
    turned = transpose(a)
    call show('left transposed', matmul(transpose(turned), b))
    rows = matmul(transpose(b), transpose(a))
    call show('both transposed', rows)
    a4 = a; b4 = b
    call show('single', dble(matmul(a4, b4)))
    az = cmplx(a, 1 - a, 8); bz = cmplx(2 - b, b, 8)
    z = matmul(az, bz)
    call show('complex', z%re + 3 * z%im)
    ac = az; bc = bz
    c = matmul(ac, bc)
    call show('single complex', dble(c%re + 3 * c%im))
  end

  subroutine by_hand(a, b, c, m, n, depth, alpha)
    integer :: m, n, depth, i, j, k
    real(8) :: a(m, depth), b(depth, n), c(m, n), alpha, s, t
    c = 1
    do i = 1, m
      do j = 1, n
        do k = 1, depth
          c(i, j) = c(i, j) - a(i, k) * b(k, j)
        end do
      end do
    end do
    call show('subtracted', c)
    do j = 1, n
      do i = 1, m
        s = 2
        do k = 1, depth
          s = s + a(i, k) * b(k, j)
        end do
        c(i, j) = s
      end do
    end do
    call show('in a scalar', c)
    print '(4(i0, 1x))', i, j, k, nint(s)
    do j = 1, n
      c(:, j) = 0
      do k = 1, depth
        t = alpha * b(k, j)
        c(:, j) = c(:, j) + t * a(:, k)
      end do
    end do
    call show('by columns', c)
    do j = 1, n
      c(2:, j) = 0
      do k = 1, depth
        do i = 1, m
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
    call show('partly cleared', c)
  end

  subroutine maybe_overlapping(a, b, c)
    real(8), pointer :: a(:, :), b(:, :), c(:, :)
    integer :: i, j, k
    do j = 1, 32
      do k = 1, 32
        do i = 1, 32
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end
end

use products
implicit none
integer, parameter :: shapes(3, 5) = reshape([3, 4, 5, 48, 24, 24, 33, 19, 50, 101, 17, 530, 17, 520, 18], [3, 5])
real(8), allocatable :: a(:, :), b(:, :), c(:, :)
real(8), target :: space(32, 64), triangle(32, 32)
real(8), pointer :: left(:, :), right(:, :), own(:, :)
integer :: at, i
do at = 1, size(shapes, 2)
  associate (m => shapes(1, at), n => shapes(2, at), depth => shapes(3, at))
    a = whole_numbers(m, depth, 1); b = whole_numbers(depth, n, 2); c = whole_numbers(m, n, 0)
    call intrinsics(a, b)
    call by_hand(a, b, c, m, n, depth, 3d0)
  end associate
end do
a = whole_numbers(60, 70, 1)
call intrinsics(a(60:1:-2, 1:40), a(11:50, 70:1:-2))

triangle = 0
do i = 1, 31
  triangle(i, i + 1) = 1
end do
space = whole_numbers(32, 64, 5)
left => space(:, 1:32); right => triangle; own => space(:, 33:64)
call maybe_overlapping(left, right, own)
call show('apart', space)
call maybe_overlapping(left, right, left)
call show('overlapping', space)
end
