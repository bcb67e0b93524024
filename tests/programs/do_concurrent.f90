! Locality and reductions. No local variable may disturb the one outside.
module notes
  implicit none
  type :: chord
    integer :: root = 5, size = 3
  end type
contains
  subroutine locals(n)
    integer, intent(in) :: n
    integer :: i, scratch, start, row(n), fixed(-1:1), results(n)
    integer, target :: aim
    integer, pointer :: at
    character(3) :: word
    type(chord) :: fresh
    scratch = -1; start = 10; row = 1; fixed = [1, 2, 3]; word = 'abc'; aim = 4; at => aim
    fresh = chord(0, 0)
    do concurrent (i = 1:n) local(scratch, fresh) local_init(start, row, fixed, word, at) shared(results)
      scratch = i * i
      start = start + scratch
      row(i) = 5
      fixed(-1) = fixed(-1) + i
      word(i:i) = '#'
      results(i) = start + 100 * sum(row) + 1000 * fixed(-1) + 10000 * index(word, '#') &
        + 100000 * at + 1000000 * fresh%root
      nullify (at)
    end do
    print '(*(i0, :, 1x))', results, scratch, start, row, fixed, at, fresh
    print '(a)', word
  end subroutine
end module

program do_concurrent
  use notes
  implicit none
  integer :: i, j, total, product, largest, bits, grid(3, 4), counts(2)
  integer(1) :: small
  logical :: every, some
  real(8) :: least
  complex :: turn
  call locals(3)

  grid = 0
  do concurrent (i = 3:1:-1, j = 1:4, i /= j)
    grid(i, j) = 10 * i + j
  end do
  print '(*(i0, :, 1x))', grid

  total = 5; product = 2; largest = -1; bits = 0; every = .true.; some = .false.
  least = 99; turn = (1, 0); counts = [100, 200]
  do concurrent (i = 1:3, j = 2:4:2) reduce(+:total, counts) reduce(*:product, turn) &
      reduce(max:largest) reduce(min:least) reduce(ior:bits) reduce(.and.:every) reduce(.or.:some)
    total = total + grid(i, j)
    counts = counts + [1, j]
    product = product * i
    turn = turn * (0, 2)
    largest = max(largest, grid(i, j))
    least = min(least, 0.5d0 * (i + j))
    bits = ior(bits, ishft(1, i + j))
    every = every .and. grid(i, j) > 0
    some = some .or. grid(i, j) == 34
  end do
  print '(6(i0, 1x), f3.1, 1x, i0, 2l2)', total, counts, product, largest, bits, least, &
    nint(turn%re), every, some

  ! Bodies that branch, nested loops, and loops with no iterations.
  grid = 0
  outer: do concurrent (i = 1:3)
    do concurrent (small = 1:4)
      select case (small)
      case (2)
        cycle
      case (4)
        if (i == 2) goto 10
      end select
      grid(i, small) = i
10    continue
    end do
  end do outer
  do concurrent (i = 1:0, j = 1:4)
    grid(1, j) = -1
  end do
  print '(*(i0, :, 1x))', grid
end program
