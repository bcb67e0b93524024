! Internal procedures of every shape, passed on by a host that is active many times at once. The
! first few invocations get fixed closures, and the rest get thunks.
module closures
  use iso_c_binding
  implicit none

  type, bind(c) :: pair
    real(c_double) :: x
    integer(c_int) :: n
  end type
  type, bind(c) :: large
    integer(c_int) :: items(20)
  end type

  abstract interface
    integer(c_int) function getter() bind(c)
      import
    end function
    subroutine action()
    end subroutine
  end interface

  interface
    subroutine check_from_c(level, get, mix, scale, swap, fill) bind(c)
      import
      integer(c_int), value :: level
      type(c_funptr), value :: get, mix, scale, swap, fill
    end subroutine
    subroutine fail(check) bind(c)
      import
      integer(c_int), value :: check
    end subroutine
  end interface

contains

  recursive subroutine descend(level, outer)
    integer(c_int), value :: level
    procedure(getter), optional :: outer
    procedure(getter), pointer :: aimed, again
    integer(c_int) :: total

    call run(aim)
    again => get
    if (.not. associated(aimed, again)) call fail(1001)
    if (present(outer)) then
      if (associated(aimed, outer)) call fail(1002)
    end if
    if (level > 1) call descend(level - 1, get)
    if (present(outer)) then
      if (outer() /= level + 1) call fail(1003)
    end if
    if (aimed() /= level) call fail(1004)
    call check_from_c(level, c_funloc(get), c_funloc(mix), c_funloc(scale), c_funloc(swap), &
                      c_funloc(fill))
    call check_from_fortran(measure, initial, ramp)
    if (total /= level + 321) call fail(1005)

  contains

    subroutine aim()
      aimed => get
    end subroutine

    integer(c_int) function get() bind(c)
      get = level
    end function

    ! More integers than any target has registers for.
    real(c_double) function mix(a, x, b, c, y, d, e, f, z, g, h, i, j) bind(c)
      integer(c_int), value :: a, b, c, d, e, f, g, h, i
      integer(c_signed_char), value :: j
      real(c_float), value :: x, z
      real(c_double), value :: y
      mix = level + a + 2*b + 3*c + 4*d + 5*e + 6*f + 7*g + 8*h + 9*i + 10*j + x + 2*y + 4*z
    end function

    real(c_float) function scale(a, b, c, d, e, f, g) bind(c)
      real(c_double), value :: a, b, c, d, e, f, g
      scale = real(level + a + 2*b + 3*c + 4*d + 5*e + 6*f + 7*g)
    end function

    type(pair) function swap(p) bind(c)
      type(pair), value :: p
      swap%x = p%n + level
      swap%n = int(p%x)
    end function

    type(large) function fill(seed) bind(c)
      type(large), value :: seed
      integer :: at
      do at = 1, 20
        fill%items(at) = seed%items(21 - at) + level
      end do
    end function

    ! The hidden lengths come after the link.
    subroutine measure(a, b, c)
      character(*) :: a, b, c
      total = level + len(a) + 10*len(b) + 100*len(c)
    end subroutine

    character function initial()
      initial = achar(65 + mod(level, 26))
    end function

    function ramp(step)
      integer :: step, ramp(2)
      ramp(1) = level
      ramp(2) = level + step
    end function

    subroutine check_from_fortran(measured, first, rising)
      procedure(measure) :: measured
      procedure(initial) :: first
      procedure(ramp) :: rising
      call measured('a', 'bb', 'ccc')
      if (iachar(first()) /= 65 + mod(level, 26)) call fail(1006)
      associate (values => rising(7))
        if (values(1) /= level .or. values(2) /= level + 7) call fail(1007)
      end associate
    end subroutine
  end subroutine

  recursive subroutine run(what)
    procedure(action) :: what
    call what()
  end subroutine

  subroutine start(depth) bind(c)
    integer(c_int), value :: depth
    call descend(depth)
  end subroutine
end module
