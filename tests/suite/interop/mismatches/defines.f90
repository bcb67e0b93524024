subroutine by_address(n) bind(c)
  integer :: n
end
subroutine wide(n)
  integer(8) :: n
end
subroutine wide_value(n) bind(c)
  integer(8), value :: n
end
subroutine assumed_length(s)
  character(*) :: s
  s = 'x'
end
subroutine short_length(s)
  character(*) :: s
  s = 'x'
end
subroutine one_letter(c)
  character :: c
end
subroutine c_string(s) bind(c)
  character :: s(*)
end
subroutine assumed_shape(v)
  real :: v(:)
end
subroutine described(v) bind(c)
  real :: v(:)
end
subroutine handle(p) bind(c)
  use kinds
  type(c_ptr) :: p
end
subroutine record(r) bind(c)
  use kinds
  type(mixed) :: r
end
subroutine complex_array(z)
  complex(8) :: z(*)
end
subroutine complex_scalar(z)
  complex(8) :: z
end
subroutine complex_value(z) bind(c)
  complex(8), value :: z
end
subroutine single_value(x)
  real, value :: x
end
subroutine applies(f, x)
  external f
  real, optional :: x
end
subroutine three(a, b, c)
end
real function single()
  single = 1
end
real(8) function dropped()
  dropped = 1
end
complex function small_complex()
  small_complex = 1
end
complex(8) function large_complex(x)
  large_complex = x
end
function plain_record()
  use kinds
  type(mixed) :: plain_record
  plain_record = mixed(1, 2)
end
function plain_large()
  use kinds
  type(large) :: plain_large
  plain_large%x = 0
end
character(4) function text(n)
  text = achar(n)
end
subroutine integrates(f, x)
  real(8) :: f, x
  x = f(x) ! WRONG on all: argument 1 (`x`) of `by_value` is passed as the address of `real(8)`
end
subroutine right_visitor(n) bind(c)
  integer, value :: n
end
subroutine wrong_visitor(n) bind(c)
  integer :: n
end
