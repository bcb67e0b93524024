! COMMON, EQUIVALENCE, ENTRY, BLOCK DATA, volatile, and jumps that compute their target.
block data seeds
  integer :: counts(4)
  real(8) :: scale
  character(3) :: names(2)
  common /table/ scale, counts /words/ names
  data scale /2.5d0/, counts(2), counts(4) /20, 40/, names /'one', 'two'/
end block data

subroutine shuffle
  integer :: first, rest(3), blank(3)
  real(8) :: scale
  character(6) :: joined
  common /table/ scale, first, rest /words/ joined // blank
  first = rest(1) + rest(3)
  joined(3:4) = '--'
  blank = [7, 8, 9]
end subroutine

function twice(n)
  integer :: twice, n, calls, count
  real :: half, x
  complex :: turned
  save calls
  data calls /0/
  twice = 2 * n
  goto 10
entry half(x, n)
  half = x / 2 + n
  goto 10
entry turned(x)
  turned = cmplx(0, x)
10 calls = calls + 1
  return
entry count()
  count = calls
end function

function padded(text)
  character(*) :: padded, text, framed
  character :: mark
  padded = text
  return
entry framed(mark, text)
  framed = mark // text // mark
end function

subroutine choose(n, *, *)
  integer :: n
  return n
end subroutine

program storage_association
  implicit none
  integer :: counts(4), one, two, i, words(4), shifted(2), label
  integer(2) :: halves(8)
  real(8) :: scale
  real :: number
  character(3) :: names(2)
  common /table/ scale, counts /words/ names // one, two
  equivalence (words, halves), (words(3), shifted), (number, words(2))
  integer, external :: twice, count
  real, external :: half
  complex, external :: turned
  character(6), external :: padded, framed
  integer, volatile :: ticks(3)
  integer, volatile, allocatable :: more(:)
  character(4), volatile :: word
  call shuffle
  print '(f3.1, 5(1x, i0), 2(1x, a))', scale, counts(:2), counts(4), one, two, names

  words = 0
  number = 1
  shifted = [65537, -1]
  print '(*(i0, :, 1x))', words, halves(5:)

  i = twice(4)
  number = half(3.0, 1)
  number = number + aimag(turned(2.0))
  print '(i0, 1x, f3.1, 1x, i0)', i, number, count()
  print '(3a)', padded('ab'), framed('*', 'cd'), '|'

  do i = 0, 2
    call choose(i, *10, *20)
    print '(a)', 'plain'
    cycle
10  print '(a)', 'first'
    cycle
20  print '(a)', 'second'
  end do
  i = 2
  goto (30, 40) i
30 error stop 'computed'
40 assign 60 to label
  goto label (50, 60)
50 error stop 'assigned'
60 if (number - 9) 80, 70, 70
70 error stop 'arithmetic'

80 ticks = [1, 2, 3]
  ticks(2:) = ticks(:2) * 2
  more = ticks
  more = [more, 9]
  word = 'ab'
  word(3:) = word
  print '(a, *(1x, i0))', word, more, sum(ticks)
end program
