! Each expected value is read from awkward.h or awkward.c.
module callbacks
  use awkward
  implicit none
contains
  real(c_double) function cube(x) bind(c)
    real(c_double), value :: x
    cube = x**3
  end function

  integer(c_int) function scaled(index, data) bind(c)
    integer(c_int), value :: index
    type(c_ptr), value :: data
    integer(c_int), pointer :: factor
    call c_f_pointer(data, factor)
    scaled = index * factor
  end function
end module

program main
  use callbacks
  implicit none
  call constants
  call records
  call functions
  call through_the_shim
  print '(a)', 'all agree'
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine constants
    call expect(SHIFTED == 19 .and. ALL_BITS == -1 .and. LOWEST + 1 == -huge(LOWEST), 'integers')
    call expect(THIRD == 1d0 / 3 .and. TENTH == 0.1 .and. HALF == 0.5 .and. scale_factor == 2.5, 'reals')
    call expect(kind(HALF) == c_long_double .and. kind(LOWEST) == c_long_long, 'kinds')
    call expect(GREETING == 'say "hi"' // char(92) // char(10) // char(0) // char(233), 'text')
    call expect(transfer(NOWHERE, 0_c_intptr_t) == -1, 'address')
    call expect(KEY_A_1 == 65 .and. KEY_a_2 == 97 .and. c_HIDDEN == 7, 'names')
    call expect(A_NAME_THAT_GOES_ON_FOR_LONGER_THAN_THE_SIXTY_THREE_THAT_FORTRA == 8, 'long name')
    call expect(AFTER_THE_BROKEN_ONES == iachar('x'), 'character')
    call expect(all([RED, GREEN, BLUE, SMALL] == [0, 5, -2, 200]), 'enumerators')
    call expect(btest(TOP_FLAG, 31) .and. popcnt(TOP_FLAG) == 1 .and. LARGE == 2_c_long**32, 'large enumerators')
  end subroutine

  subroutine records
    type(grid) :: g
    type(number) :: n
    type(tagged) :: t
    type(bits) :: b
    type(wire), target :: w
    type(spaced) :: s
    type(growing) :: r = growing(count=1, padding=0)
    type(point) :: p
    integer(c_size_t) :: sizes(7)
    integer :: i

    sizes = [c_sizeof(g), c_sizeof(n), c_sizeof(t), c_sizeof(b), c_sizeof(w), c_sizeof(s), c_sizeof(r)]
    call expect(all(sizes == [(size_of(i), i = 0, 6)]), 'sizes')
    call grid_fill(g)
    call expect(g%tag == 't' .and. g%cells(3, 1) == 3 .and. g%cells(1, 2) == 4, 'array member')
    call expect(g%corner%y == 8 .and. g%range%high == 10 .and. g%inner == 11, 'nested members')
    call expect(g%n_1 == 12 .and. g%N_2 == 13 .and. logical(g%is_set) .and. g%phase == 14, 'last members')
    call records_fill(t, b, c_loc(w), s)
    call expect(t%tag == 1 .and. transfer(t%union, 0d0) == 2.5 .and. t%last == 'z', 'union member')
    call expect(b%after == 4 .and. bits_high(b) == 300, 'bit-fields')
    call expect(w%kind == 'w' .and. transfer(w%value, 0d0) == 6.5, 'packed')
    call expect(s%second == 'b' .and. s%third == 7.5, 'aligned member')
    p = middle(point(1, 2), point(3, 6))
    call expect(p%x == 2 .and. p%y == 4, 'by value')
  end subroutine

  subroutine functions
    type(c_ptr) :: handle
    type(status_type) :: s
    integer(c_int) :: quotient, remainder(1), i
    integer(c_int), target :: factor = 10
    procedure(integrand), pointer :: f
    procedure(each_visit), pointer :: visit

    call expect(counter_next(counter_new()) == 1, 'handle')
    call counter_open(handle)
    call expect(counter_next(handle) == 2, 'handle as output')
    s%code = 42
    call expect(status(s) == 42, 'a function and a struct of one name')
    call expect(trace(reshape([(real(i, c_double), i = 1, 6)], [3, 2])) == 6, 'matrix')
    call expect(c_sum(3, weights) == 7 .and. call_count == 11, 'variables')
    call divide(17, 5, quotient, remainder)
    call expect(quotient == 3 .and. remainder(1) == 2, 'outputs')
    call expect(length_or_minus_one('four' // c_null_char) == 4, 'string')
    call expect(length_or_minus_one() == -1, 'null pointer')
    call expect(widened(250, 60000, SMALL) == 60450, 'narrow unsigned')
    call expect(logical(is_upper('Q')), 'bool')
    call expect(all([Twin_1(), twin_2(), renamed(), friendly(), c_private(9, 4)] == [1, 2, 3, 4, 5]), 'symbols')
    f => cube
    visit => scaled
    call expect(at_two(c_funloc(f)) == 8, 'callback')
    call expect(each(3, c_funloc(visit), c_loc(factor)) == 30, 'callback with data')
  end subroutine

  subroutine through_the_shim
    type(number) :: n
    integer(c_int), pointer :: own

    call negated(number([transfer(1.5d0, 0_c_int64_t)]), n)
    call expect(transfer(n, 0d0) == -1.5, 'union by value')
    call expect(plus_one(1) == 2, 'inline function')
    call expect(total_of_two(2, 1.5d0, 2.0) == 3.5, 'variadic function')
    call expect(TWICE(21) == 42, 'macro')
    call c_f_pointer(per_thread_address(), own)
    call expect(own == 12, 'thread-local variable')
  end subroutine
end program
