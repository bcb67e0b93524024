! Circular shifts inside expressions, sections that are assigned from their own neighbours, and statements
! that can share one loop.
module shifts
  implicit none
contains
  subroutine show(x)
    integer :: x(:), i
    print '(i0)', sum([(x(i) * (i * i + 1_8), i = 1, size(x))])
  end

  subroutine vectors(a, b, n, by)
    integer :: a(:), b(-3:), n, by
    a = cshift(b, by) + 3 * cshift(b, -1) - 2 * b
    call show(a)
    a = a + cshift(a, 1)
    call show(a)
    print '(i0)', sum(b * cshift(a, by))
    where (b > 0) a = cshift(a, by) + 1
    call show(a)
    a(2:n) = a(1:n - 1) + 1
    a(1:n - 2) = a(3:n) - a(2:n - 1)
    a(2:n - 1) = a(1:n - 2) + a(3:n)
    a(n:2:-1) = a(n - 1:1:-1) * 2
    call show(a)
  end

  subroutine neighbours(a, b, c, n)
    integer :: n, a(n), b(n), c(n)
    a = b + 1
    c = a * b
    b = c(n:1:-1) - a
    where (a > 2)
      c = b
    elsewhere
      a = c - 1
    end where
    call show([a, b, c])
  end

  subroutine matrices(a, n)
    integer :: n, a(n, n)
    a(2:, :n - 1) = a(:n - 1, 2:) + 1
    a(:n - 1, 2:) = a(2:, :n - 1) - a(:n - 1, :n - 1)
    a = cshift(a, 2, 1) - cshift(a, -1, 2)
    call show([a])
  end
end

use shifts
implicit none
integer, parameter :: lengths(5) = [0, 1, 2, 19, 50]
integer :: a(2500), b(100), i, at, n
do at = 1, size(lengths)
  n = lengths(at)
  b = [(mod(i * 13, 17) - 8, i = 1, 100)]
  call vectors(a(:n), b(:n), n, 7 * at - 20)
  call vectors(a(2 * n:1:-2), b(:2 * n:2), n, n)
  a = [(mod(i * 7, 31), i = 1, 2500)]
  call neighbours(a, b, a(100:), n)
  call matrices(a, n)
end do
end
