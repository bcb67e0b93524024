! Procedures of every kind that C can call. main.c calls them through the header of `firabi explain`.
module shapes
  use iso_c_binding
  type, bind(c) :: point
    real(c_double) :: x
    integer(c_short) :: int
  end type
  type, bind(c) :: grid
    type(point) :: corner
    integer(c_int) :: cells(2, 3)
    character(kind=c_char) :: name(5)
    type(c_ptr) :: data
    logical(c_bool) :: class
  end type
  type :: base
  end type
  type, extends(base) :: bag
    real, allocatable :: items(:)
    integer :: count
  end type
  interface
    function strlen(s) bind(c)
      import
      character(c_char) :: s(*)
      integer(c_size_t) :: strlen
    end function
  end interface
contains
  type(point) function shifted(p, double, size_t) bind(c, name="Shifted")
    type(point), value :: p
    real(c_float), value :: double
    integer(c_size_t), value :: size_t
    shifted = point(p%x + double, int(p%int + size_t, c_short))
  end function

  type(grid) function marked(g, at) bind(c)
    type(grid), intent(in) :: g
    type(c_ptr), value :: at
    marked = g
    marked%cells(2, 1) = g%cells(1, 3) + ichar(g%name(5))
    marked%data = at
    marked%class = .not. g%class
  end function

  integer(c_int) function measure(text, extra) bind(c, name="switch")
    character(c_char), intent(in) :: text(*)
    integer(c_int), optional :: extra
    measure = int(strlen(text))
    if (present(extra)) measure = measure + extra
  end function

  real(c_double) function total(values) bind(c)
    real(c_double), intent(in) :: values(:)
    total = sum(values)
  end function

  type(c_ptr) function swap(slot, callback) bind(c)
    type(c_ptr) :: slot
    type(c_funptr), value :: callback
    procedure(), pointer :: run
    call c_f_procpointer(callback, run)
    call run()
    swap = slot
    slot = c_null_ptr
  end function

  type(point) function plain_point(x)
    real(8), value :: x
    plain_point = point(x, 7_c_short)
  end function

  integer function count_of(b)
    type(bag) :: b
    count_of = b%count
  end function
end module

function joined(left, n, right)
  character(*) :: joined, left, right
  integer, value :: n
  joined = left // achar(n) // right
end function

function squares(n)
  integer :: squares(3)
  squares = [n, n + 1, n + 2]**2
end function

complex(8) function rotated(z, flag)
  complex, value :: z
  logical :: flag
  rotated = merge(z * (0, 1), z, flag)
end function

subroutine choose(n, *, *)
  return n
end subroutine

real(8) function sampled(f, x)
  interface
    real(8) function f(x, n) bind(c)
      real(8), value :: x
      integer :: n
    end function
  end interface
  real(8) :: x
  sampled = f(x, 3)
end function
