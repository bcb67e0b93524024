! flang's inline code for these assumes lower bounds of one, and that no shift is negative.
module shifts
  integer :: n = 24
contains
  subroutine of_expression(r)
    real(8) :: r(n)
    integer :: h(24)
    h = cshift(int(r), -1)
    print '(*(i0, :, 1x))', h(:3)
  end

  subroutine of_dummy(a, m)
    integer :: a(0:), m(-1:, 5:), h(4), g(2, 2)
    h = cshift(a, 1)
    print '(*(i0, :, 1x))', h
    g = eoshift(m, 1)
    print '(*(i0, :, 1x))', g
  end
end

use shifts
integer, pointer :: p(:), q(:, :)
integer :: h(4), g(2, 2)
call of_expression([(real(i, 8), i = 1, 24)])
allocate (p(-3:0), q(7:8, 0:1))
p = [1, 2, 3, 4]
q = reshape(p, [2, 2])
h = eoshift(p, 1)
print '(*(i0, :, 1x))', h
h = cshift(p, -1)
print '(*(i0, :, 1x))', h
g = cshift(q, [1, 0])
print '(*(i0, :, 1x))', g
call of_dummy(p, q)
end
