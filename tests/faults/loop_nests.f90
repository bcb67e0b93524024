! A tile of row sums must not grow the frame of a recursive procedure.
module nests
contains
  recursive subroutine add_rows(a, sums, n, depth)
    real(8) :: a(n, n), sums(n), s
    integer :: depth
    do i = 1, n
      s = 0
      do j = 1, n
        s = s + a(i, j)
      end do
      sums(i) = sums(i) + s
    end do
    if (depth > 1) call add_rows(a, sums, n, depth - 1)
    sums(1) = sums(1) + 1
  end

  ! The pivot's column is read and never written.
  subroutine eliminate(a, n)
    real(8) :: a(n, n)
    do k = 1, n
      do i = k + 1, n
        do j = k + 1, n
          a(j, i) = a(j, i) - a(k, i) * a(j, k)
        end do
      end do
    end do
  end

  ! This one is overwritten half way.
  subroutine spread_middle(x, n)
    real(8) :: x(n)
    k = n / 2
    do j = 1, n
      x(j) = x(j) + x(k)
    end do
  end
end

use nests
real(8) :: a(4, 4) = 1, sums(4) = 0, b(40, 40), x(40) = 1
call add_rows(a, sums, 4 + command_argument_count(), 10000)
! This is L times its transpose, where L is a triangle of ones.
b = reshape([((min(i, j), i = 1, 40), j = 1, 40)], shape(b))
call eliminate(b, 40 + command_argument_count())
call spread_middle(x, 40 + command_argument_count())
print '(*(i0, :, 1x))', nint(sums(1:2)), count(b == 1), nint(sum(x))
end
