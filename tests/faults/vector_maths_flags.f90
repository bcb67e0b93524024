! The flags of a maths function are seen, although vector functions have no effects.
use ieee_arithmetic
real(8) :: x(64), y(64)
logical :: is_invalid
x = 0.5d0 + command_argument_count()
call ieee_set_flag(ieee_invalid, .false.)
y = acosh(x)
call ieee_get_flag(ieee_invalid, is_invalid)
print '(2l1)', is_invalid, all(ieee_is_nan(y))
end
