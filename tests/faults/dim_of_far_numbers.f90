! flags: -fwrapv
! The difference would overflow, but `dim` does not need it. The user's own wraps round.
integer :: low, five
low = -huge(low) + command_argument_count()
five = 5 + command_argument_count()
print '(i0, 2(1x, i0))', dim(low, five), dim(five, -2), max(low - five, 0)
end
