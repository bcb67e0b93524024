! The parts that random programs are made of. Words in capitals are replaced.
!
! Every integer variable stays in 0..996, and every real holds such an integer, so no result depends
! on the order of evaluation. Every vector but `h` and those in a bag has 12 elements.

! begin functions
module functions
  use shared
  implicit none
contains
  pure integer function first(n, it)
    integer, value :: n
    type(item), value :: it
    it%id = it%id + n
    first = modulo(it%id + it%small(2), 997)
  end function

  pure integer function second(n, it)
    integer, value :: n
    type(item), value :: it
    second = modulo(n * int(it%weight) + ichar(it%tag(2:2)), 997)
  end function

  pure function turned(v) result(w)
    integer, intent(in) :: v(:)
    integer :: w(size(v))
    w = v(size(v):1:-1)
  end function

  elemental integer function halved(n)
    integer, intent(in) :: n
    halved = n / 2
  end function

  pure function framed(text)
    character(*), intent(in) :: text
    character(len(text) + 2) :: framed
    framed = '<' // text // ' '
  end function
end module
! end functions

! begin program
module program_SEED
  use functions
  implicit none
contains
PROCEDURES
end module
! end program

! begin procedure
  subroutine step_NUMBER(n, k, a, b, m, s, items, extra)
    integer, value :: n
    integer, intent(inout) :: k, a(:), b(12), m(:, :)
    character(*), intent(inout) :: s
    type(item), intent(inout) :: items(:)
    integer, intent(in), optional :: extra
    integer :: c(-3:8), j, i, i0, i1, i2
    real(8) :: x(12)
    integer, pointer :: p(:)
    integer, allocatable :: h(:), spare(:)
    character(19) :: t
    character(:), allocatable :: d
    type(item) :: one
    type(bag) :: bags(3)
    class(rule), allocatable :: chosen
    procedure(first), pointer :: f
    call start(n, h, d, bags, chosen)
    c = a
    x = b
    j = 4
    if (present(extra)) j = extra
    t = s
    p => pool(2:24:2)
    f => first
STATEMENTS
    call finish(n, j, c, x, h, t, d, one, bags)
  end subroutine
! end procedure
