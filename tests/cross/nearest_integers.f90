subroutine nearest(single, double, narrow, wide) bind(c)
  real(4), value :: single
  real(8), value :: double
  integer(4) :: narrow(2)
  integer(8) :: wide(2)
  if (abs(double) < 1d9) then
    narrow(1) = nint(single)
    narrow(2) = nint(double)
  end if
  wide(1) = nint(single, 8)
  wide(2) = nint(double, 8)
end subroutine
