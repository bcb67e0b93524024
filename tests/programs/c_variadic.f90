! Calls the C library's variadic functions through fixed interfaces, with no flag.
program c_variadic
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    integer(c_int) function snprintf(text, size, format, whole, part) bind(c)
      import
      character(kind=c_char), intent(out) :: text(*)
      integer(c_size_t), value :: size
      character(kind=c_char), intent(in) :: format(*)
      integer(c_int), value :: whole
      real(c_double), value :: part
    end function
    integer(c_int) function c_open(path, flags, mode) bind(c, name="open")
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: flags, mode
    end function
    integer(c_int) function ioctl(file, request, answer) bind(c)
      import
      integer(c_int), value :: file
      integer(c_long), value :: request
      integer(c_int), intent(inout) :: answer
    end function
    integer(c_int) function pipe(ends) bind(c)
      import
      integer(c_int), intent(out) :: ends(2)
    end function
    integer(c_long) function c_write(file, bytes, size) bind(c, name="write")
      import
      integer(c_int), value :: file
      character(kind=c_char), intent(in) :: bytes(*)
      integer(c_size_t), value :: size
    end function
  end interface
  integer(c_long), parameter :: bytes_waiting = int(z"541B", c_long) ! Linux's FIONREAD
  procedure(snprintf), pointer :: formatter
  character(len=32) :: text
  integer(c_int) :: length, ends(2), waiting

  length = snprintf(text, 32_c_size_t, "%d %.3f" // c_null_char, 7, 2.5d0)
  print "(a)", text(:length)
  formatter => snprintf
  length = formatter(text, 32_c_size_t, "%d %.1e" // c_null_char, -1, 1200d0 * length)
  print "(a)", text(:length)

  print "(l1)", c_open("/dev/null" // c_null_char, 0, 0) >= 0
  if (pipe(ends) /= 0) error stop
  if (c_write(ends(2), "hello", 5_c_size_t) /= 5) error stop
  if (ioctl(ends(1), bytes_waiting, waiting) /= 0) error stop
  print "(i0)", waiting
end program
