! The logarithm of a negative number is never taken, so its flag stays down. C reads the flag, so that
! this file's arithmetic need not be strict.
interface
  integer function is_invalid() bind(c)
  end
end interface
real(8) :: x(100), y(100), t
x = [(1 - abs(i - 7) * 2 - command_argument_count(), i = 1, 100)]
do i = 1, 100
  t = 1
  if (x(i) > 0) t = log(x(i))
  y(i) = t
end do
print '(i0, 1x, i0)', nint(sum(y)), is_invalid()
end
