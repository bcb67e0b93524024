! Sections of every kind, as arguments, pointer targets and operands of masked assignments.
program sections
  implicit none
  type :: inner
    integer(2) :: tag
    complex :: z(2)
  end type
  type :: outer
    character(5) :: name
    type(inner) :: part
    integer :: cells(-1:1, 2)
  end type
  type(outer), target :: items(0:3)
  integer, target :: cube(-1:2, 3, 0:1), flat(12)
  integer, pointer :: plane(:, :), line(:)
  real, pointer :: reals(:)
  character(:), pointer :: letters(:)
  type(outer), pointer :: some(:)
  integer, allocatable :: heap(:, :), moved(:, :)
  integer :: i, j
  cube = reshape([(i, i = 1, 24)], shape(cube))
  flat = [(i * i, i = 1, 12)]
  do i = 0, 3
    items(i) = outer('item' // achar(48 + i), inner(i, [cmplx(i, -i), cmplx(10 * i, i + 5)]), 0)
    items(i)%cells = cube(:1, :2, 0) + 100 * i
  end do

  call show(cube(2:-1:-3, 2, 1))
  call show(cube(0, 3:2, 0))
  call show(flat([5, 1, 5]))
  call show(items(3:0:-2)%cells(1, 2))
  call show(items(2)%cells(0, :))
  call by_address(cube(1, :, 1), 3)
  call show(cube(1, :, 1))

  plane(5:, -2:) => cube(::2, 2, :)
  print '(*(i0, :, 1x))', lbound(plane), ubound(plane), plane(6, -1)
  line => plane(6, -1:-2:-1)
  call show(line)
  plane(0:1, 1:3) => flat(::2)
  call show(plane(1, :))
  print '(3l2)', associated(line, cube(1, 2, 1:0:-1)), associated(line, flat), is_contiguous(plane)

  some(7:) => items(1:)
  call show(some(9:8:-1)%cells(-1, 1))
  reals => some%part%z(2)%im
  print '(*(f5.1))', reals, some(8)%part%z%re
  letters => some(::2)%name(4:)
  letters(2)(1:1) = '#'
  print '(i0, *(1x, a))', len(letters), letters, items(3)%name

  allocate (heap(2:3, -1:1), source=reshape(flat, [2, 3]))
  call move_alloc(heap, moved)
  print '(l1, *(1x, i0))', allocated(heap), lbound(moved), moved(3, :)
  moved = transpose(moved)
  print '(*(i0, :, 1x))', lbound(moved), moved

  where (flat(:6) > 10)
    flat(:6) = flat(12:7:-1)
  elsewhere (flat(:6) > 1)
    flat(:6) = -1
  end where
  forall (i = 1:3, j = 1:2, i /= j) moved(i, j) = moved(4 - i, 3 - j)
  flat(2:) = flat(:11)
  call show(flat)
  call show([moved])
contains
  subroutine show(values)
    integer, intent(in) :: values(:)
    print '(i0, ":", *(1x, i0))', size(values), values
  end subroutine
  subroutine by_address(values, n)
    integer, intent(in) :: n
    integer, intent(inout) :: values(n)
    values = -values
  end subroutine
end program
