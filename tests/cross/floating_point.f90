subroutine divide(a, b, quotient) bind(c)
  complex(8) :: a, b, quotient
  quotient = a / b
end subroutine

subroutine enclose(top, bottom, up, down, bounds) bind(c)
  real(8), value :: top, bottom
  integer(4), value :: up, down
  real(8) :: bounds(2)
  interface
    subroutine fesetround(mode) bind(c)
      integer(4), value :: mode
    end subroutine
  end interface
  call fesetround(down)
  bounds(1) = top / bottom
  call fesetround(up)
  bounds(2) = top / bottom
end subroutine

integer(4) function guarded(x, flags) bind(c)
  real(4) :: x(64)
  integer(4), value :: flags
  interface
    integer(4) function fetestexcept(flags) bind(c)
      integer(4), value :: flags
    end function
  end interface
  where (x > 0) x = 1 / x + sqrt(x) + int(x) + nint(x) + floor(x) + anint(x) + x**3
  guarded = fetestexcept(flags)
end function
