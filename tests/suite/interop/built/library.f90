module state
  use iso_c_binding
  real(c_double), bind(c) :: tolerance = 1
end module

subroutine daxpy(n, a, x, incx, y, incy)
  real(8) :: a, x(*), y(*)
  do i = 1, n
    y(1 + (i - 1)*incy) = y(1 + (i - 1)*incy) + a*x(1 + (i - 1)*incx)
  end do
end
subroutine fill3(x)
  real(8) :: x(3), dt
  common /config/ dt, n
  x = dt*n
end
subroutine label(text, n)
  character(*) :: text
  n = len(text)
end
subroutine shaped(v)
  real :: v(:)
  v = 0
end
subroutine apply(f, x)
  external f
  call f(x)
end
subroutine halve(x, y)
  real, value :: x
  y = x/2
end
subroutine branch(n, *)
  if (n > 0) return 1
end
real(8) function norm(x)
  real(8) :: x
  norm = abs(x)
end
character(4) function word(n)
  word = achar(n)
end
subroutine reset
end
