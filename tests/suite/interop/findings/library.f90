module shared
  use iso_c_binding
  type, bind(c) :: point
    real(c_float) :: x, y
  end type
  type, bind(c) :: private_struct
    character :: bytes(16)
  end type
  real(c_double), bind(c) :: tolerance, weights(3), samples(4)
  integer(c_int), bind(c, name="Count") :: count
  type(point), bind(c) :: origin, corner
  real :: low, high
  common /limits/ low, high
  interface
    subroutine never_called(n) bind(c) ! FINDS argument-type: is VALUE missing?
      integer :: n
    end
    subroutine c_three(x) bind(c)
      real(8) :: x(*)
    end
    subroutine c_private(p) bind(c)
      import
      type(private_struct) :: p
    end
    subroutine c_narrow(n) bind(c)
      integer(8), value :: n
    end
    subroutine c_print(format, n) bind(c)
      character :: format(*)
      integer, value :: n
    end
  end interface
end module

subroutine blocks
  real(8) :: dt, grid(4), scratch
  common /config/ dt, steps
  common /same/ grid, n
  common /sized/ a, b, c
  common /order/ first, second
  common /overlaid/ scratch
  common /with_c/ i, x
  common /padded/ wide, j
  common /short_in_c/ k(4) ! FINDS common-layout: has room for only 8
  common u, v
  real(8) :: wide
end
block data
  common /filled/ p, q
  data p, q /1.0, 2.0/
end

subroutine fill3(x)
  real(8), intent(out) :: x(3)
  x = 1
end
subroutine matrix(m, n, a)
  real(8) :: a(0:m, max(1, n))
end
subroutine by_value(n, a) bind(c)
  integer, value :: n
  real(8) :: a(2*n)
end
subroutine any_size(a)
  real(8) :: a(*)
end
subroutine named(name)
  character(6) :: name
end
subroutine update(n)
  integer, intent(inout) :: n
end
subroutine clamps(n)
  if (n < 0) n = 0
end
subroutine reads(n)
  print *, n
end
subroutine factors(ifac)
  integer :: ifac(*)
end
subroutine options(indices, values)
  integer :: indices(*)
  complex :: values(*)
end
subroutine buffer(bytes) bind(c)
  character :: bytes(*)
end
subroutine solve(f)
  external f
end
subroutine letter(c)
  character :: c
end
subroutine uncalled(x)
  real(8) :: x
end
subroutine pair(z) bind(c)
  complex(8), value :: z
end
integer function status()
  status = 0
end
