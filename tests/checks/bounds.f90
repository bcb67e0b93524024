include 'choice.inc'
module shapes
  use choice
  type cell
    integer :: fixed(0:2) = 0
    character(5) :: words(2) = 'abcde'
    real, allocatable :: list(:)
    real, pointer :: view(:)
  end type
  integer :: table(2:4) = 0
contains
  subroutine dummies(n, explicit, assumed, open, text)
    integer :: explicit(n), assumed(0:), open(2, *), automatic(-1:n)
    character(*) :: text
    select case (chosen)
    case (20); explicit(n + bad) = 1 ! 20: subscript 1 of explicit is 4, outside 1:3
    case (21); assumed(-bad) = 1 ! 21: subscript 1 of assumed is -1, outside 0:2
    case (22); open(2 + bad, 2) = 1 ! 22: subscript 1 of open is 3, outside 1:2
    case (23); open(1, 1 - bad) = 1 ! 23: subscript 2 of open is 0, outside 1:*
    case (24); automatic(n + bad) = 1 ! 24: subscript 1 of automatic is 4, outside -1:3
    case (25); text(2:4 + bad) = 'x' ! 25: a substring of text ends at 5, outside 1:4
    case (26); call inner
    end select
  contains
    subroutine inner
      open(1, 2) = 0
      explicit(1 - bad) = 1 ! 26: subscript 1 of explicit is 0, outside 1:3
    end
  end

  subroutine four(text)
    character(4) :: text ! 27: the argument for text has length 3, but text has length 4
    text(1:1) = 'a'
  end

  subroutine sweep(a, b, first, last, step)
    real :: a(:), b(0:)
    integer :: first, last, step
    do i = first, last, step
      if (i > 1) a(i - 1) = 0
      a(i) = a(i) + b(2 * i - 2) ! 40: subscript 1 of b is 100, outside 0:99 ! 41: subscript 1 of a is 0, outside 1:100
    end do
  end
end

program bounds
  use shapes
  integer, parameter :: primes(3) = [2, 3, 5]
  integer :: grid(10, 10), small(3), v(2), wide(2, 3), tall(3, 2), empty(0), i, j
  integer, allocatable :: list(:), other(:)
  real, target :: long(100), longer(100)
  real, pointer :: p(:), q(:, :)
  character(4) :: text
  character(:), allocatable :: grown
  type(cell) :: one, many(2)
  class(cell), allocatable :: objects(:)
  call choose
  grid = 0; small = 1; wide = 0; tall = 0; long = 0; longer = 0; text = 'abcd'; grown = 'abc'
  allocate (list(-2:2), other(5 + bad), source=1)
  allocate (one%list(2), objects(2))
  p(5:) => long(:3)
  one%view => long(::50)
  v = [1, 3 + bad]
  select case (chosen)
  case (1); grid(1, 10 + bad) = 1 ! 1: subscript 2 of grid is 11, outside 1:10
  case (2); print *, list(-2 - bad) ! 2: subscript 1 of list is -3, outside -2:2
  case (3); p(7 + bad) = 1 ! 3: subscript 1 of p is 8, outside 5:7
  case (4); table(2 - bad) = 1 ! 4: subscript 1 of table is 1, outside 2:4
  case (5); print *, primes(3 + bad) ! 5: subscript 1 of primes is 4, outside 1:3
  case (6); one%fixed(2 + bad) = 1 ! 6: subscript 1 of one%fixed is 3, outside 0:2
  case (7); one%list(2 + bad) = 1 ! 7: subscript 1 of one%list is 3, outside 1:2
  case (8); one%view(2 + bad) = 1 ! 8: subscript 1 of one%view is 3, outside 1:2
  case (9); many(:)%fixed(-bad) = 1 ! 9: subscript 1 of many%fixed is -1, outside 0:2
  case (10); objects(2 + bad)%fixed = 1 ! 10: subscript 1 of objects is 3, outside 1:2
  case (11); print *, grid(5:8, 10 + bad) ! 11: subscript 2 of grid is 11, outside 1:10
  case (12); grid(2:11 + bad:2, 1) = 1 ! 12: subscript 1 of grid is 12, outside 1:10
  case (13); print *, list(2:-2 - bad:-1) ! 13: subscript 1 of list is -3, outside -2:2
  case (14); small(v) = 2 ! 14: subscript 1 of small is 4, outside 1:3
  case (15); print *, small(v) + 1 ! 15: subscript 1 of small is 4, outside 1:3
  case (16); print *, text(1 - bad:2) ! 16: a substring of text starts at 0, outside 1:4
  case (17); many(1)%words(2)(1:5 + bad) = '' ! 17: a substring of many%words ends at 6, outside 1:5
  case (18); print *, grown(3:3 + bad) ! 18: a substring of grown ends at 4, outside 1:3
  case (19); print *, small(1:3:1 - bad) ! 19: the stride of a section is zero
  case (20:26); call dummies(3, small, grid(:3, 1), wide, text)
  case (27); call four(text(:4 - bad))
  case (28); list(:) = other ! 28: extent 1 of other is 6, but that of list is 5
  case (29); print *, list + other ! 29: extent 1 of other is 6, but that of another operand is 5
  case (30); wide(:, :2 + bad) = tall(:2 + bad, :) ! 30: extent 1 of tall is 3, but that of wide is 2
  case (31); where (list > 0) other = 0 ! 31: extent 1 of other is 6, but that of the mask is 5
  case (32); print *, dot_product(list, other) ! 32: extent 1 of other is 6, but that of list is 5
  case (33); q(1:10, 1:10 + bad) => long ! 33: the pointer's bounds take 110 elements, but long has 100
  case (34); forall (i=1:3) small(i + bad) = small(i) ! 34: subscript 1 of small is 4, outside 1:3
  case (35); print *, (small(i), i=1, 3 + bad) ! 35: subscript 1 of small is 4, outside 1:3
  case (36); print *, matmul(wide, other(3:)) ! 36: extent 1 of other is 4, but the last of wide is 3
  case (37); print *, sum(list, other > 0) ! 37: extent 1 of the mask is 6, but that of list is 5
  case (38); small([1, 2]) = other(4:) ! 38: extent 1 of other is 3, but that of the left-hand side is 2
  case (39)
    do concurrent(i=1:10, j=1:10)
      grid(i + bad, j) = 1 ! 39: subscript 1 of grid is 11, outside 1:10
    end do
  case (40); call sweep(long, longer, 1, 50 + bad, 1)
  case (41); call sweep(long, longer, 50, 2 - 2 * bad, -2)
  end select
  ! Nothing is outside an empty section, or beyond a stride's last step.
  print *, small(9:8), empty(1:0), text(9:8 - bad), small(1:4:2), small(0:3 - 4 * (1 - bad)), size(empty)
end
