! Variables whose types depend on descriptors, which optimisation may take out of memory.
module records
  implicit none
  type :: named
    integer :: n = 0
    character(:), allocatable :: name
    character(:), pointer :: view => null()
    character(:), allocatable :: words(:)
    real, allocatable :: values(:)
  end type
  type, extends(named) :: child
  end type
  type :: outer
    type(named) :: inner
  end type
contains
  subroutine relax(self, plain, items, pair, w, grid, texts, held, total, n, square, word, maybe)
    class(named), intent(inout) :: self
    type(outer), intent(in) :: plain
    type(named), intent(in) :: items(:), pair(2)
    real, intent(in) :: w(:), grid(0:, :)
    character(*), intent(in) :: texts(:)
    character(:), allocatable, intent(in) :: held
    real, intent(out) :: total
    integer, intent(in) :: n
    real, intent(in) :: square(n, n)
    character(*), intent(in) :: word
    type(named), optional :: maybe
    type(child) :: scratch
    type(named) :: scratches(2), unused
    type(named), save :: kept, never
    type(named), allocatable :: lone
    character(:), allocatable :: line, lines(:)
    integer :: i
    scratch%n = plain%inner%n + items(1)%n + pair(2)%n + len(texts) + len(held)
    scratches%n = scratch%n
    kept%n = kept%n + 1
    allocate (lone)
    line = 'line'
    total = scratches(2)%n + kept%n + len(line) + grid(0, 1) + lone%n + square(2, 2)
    do i = 1, self%n
      total = total + w(i) * self%values(i)
      call observe(total) ! @loop
    end do
  end subroutine
end module
