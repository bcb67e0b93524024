! A variable that a loop would set only for a greater element is not stored to if there is none.
subroutine widen(a, n, limit) bind(c)
  integer, value :: n
  real :: a(n), limit
  do i = 1, n
    if (a(i) > limit) limit = a(i)
  end do
end

interface
  subroutine with_constant(a, n) bind(c)
    integer, value :: n
    real :: a(n)
  end
end interface
call with_constant([(1.0 / i, i = 1, 600)], 600)
print '(a)', 'ok'
end
