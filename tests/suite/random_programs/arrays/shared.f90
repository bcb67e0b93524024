! What all random programs share. flang builds it, so the programs also mix with flang's code.
module shared
  implicit none
  type :: item
    integer :: id = 5
    real(8) :: weight = 2
    character(3) :: tag = 'tag'
    integer(2) :: small(3) = 1
  end type
  type :: bag
    type(item) :: top
    integer, allocatable :: values(:)
    character(:), allocatable :: name
  end type
  type :: rule
    integer :: offset = 1
  contains
    procedure :: apply => add
  end type
  type, extends(rule) :: scaling
    integer :: factor = 3
  contains
    procedure :: apply => multiply
  end type
  integer(8) :: digest
  integer, target :: pool(30)
contains
  pure integer function add(self, n)
    class(rule), intent(in) :: self
    integer, value :: n
    n = n + self%offset
    add = modulo(n, 997)
  end function

  pure integer function multiply(self, n)
    class(scaling), intent(in) :: self
    integer, value :: n
    multiply = modulo(n * self%factor + self%offset, 997)
  end function

  subroutine mix(numbers, text)
    integer, intent(in) :: numbers(:)
    character(*), intent(in) :: text
    integer :: i
    do i = 1, size(numbers)
      digest = mod(digest * 1009 + numbers(i), 1000000007_8)
    end do
    do i = 1, len(text)
      digest = mod(digest * 257 + ichar(text(i:i)), 1000000007_8)
    end do
  end subroutine

  subroutine mix_records(items, bags)
    type(item), intent(in) :: items(:)
    type(bag), intent(in) :: bags(:)
    integer :: i
    do i = 1, size(items)
      call mix([items(i)%id, int(items(i)%weight), int(items(i)%small)], items(i)%tag)
    end do
    do i = 1, size(bags)
      call mix([bags(i)%top%id, lbound(bags(i)%values), bags(i)%values], bags(i)%name // '|')
    end do
  end subroutine

  subroutine start(n, h, d, bags, chosen)
    integer, intent(in) :: n
    integer, allocatable, intent(out) :: h(:)
    character(:), allocatable, intent(out) :: d
    type(bag), intent(out) :: bags(:)
    class(rule), allocatable, intent(out) :: chosen
    integer :: i, j
    h = [(7 * i, i = 1, mod(n, 5))]
    d = repeat('ab ', mod(n, 4))
    do i = 1, size(bags)
      bags(i)%values = [(i + j, j = 2, i)]
      bags(i)%name = 'bag' // achar(48 + i)
    end do
    allocate (chosen)
  end subroutine

  subroutine finish(n, j, c, x, h, t, d, one, bags)
    integer, intent(in) :: n, j, c(12)
    real(8), intent(in) :: x(12)
    integer, allocatable, intent(in) :: h(:)
    character(*), intent(in) :: t, d
    type(item), intent(in) :: one
    type(bag), intent(in) :: bags(3)
    call mix([n, j, c, int(x), lbound(h), h], t // d // '|')
    call mix_records([one], bags)
  end subroutine

  ! Calls a program's procedure on contiguous and non-contiguous arrays, and prints a digest of the
  ! results.
  subroutine drive(step, seed)
    interface
      subroutine step(n, k, a, b, m, s, items, extra)
        import
        integer, value :: n
        integer, intent(inout) :: k, a(:), b(12), m(:, :)
        character(*), intent(inout) :: s
        type(item), intent(inout) :: items(:)
        integer, intent(in), optional :: extra
      end subroutine
    end interface
    character(*), intent(in) :: seed
    integer :: a(40), b(40), m(12, 12), k, i
    character(24) :: s
    type(item) :: items(30)
    a = [(mod(i * i * 13, 997), i = 1, 40)]
    b = 996 - a
    m = reshape([(mod(31 * i, 611), i = 1, 144)], [12, 12])
    pool = b(:30)
    items%id = a(5:34)
    s = '  the quick brown  fox'
    k = 3
    digest = 0
    call step(0, k, a(:12), b, m(:6, :6), s(:10), items(:12))
    call step(7, k, a(3:36:3), b(24:1:-2), m(::2, 7:), s(8:17), items(30:19:-1), 900)
    call step(514, k, a(20:9:-1), b(20:), m(4:9, 12:2:-2), s(15:), items(:24:2))
    call step(993, k, a(29:), b(:12), m(12:7:-1, :6), s(3:12), items(10:21), 2)
    call mix([k, a, b, m, pool], s)
    call mix_records(items, [bag ::])
    print '(a, 1x, i0)', seed, digest
  end subroutine
end module
