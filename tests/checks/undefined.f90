include 'choice.inc'
module unset
  use choice
  type pair
    real :: left, right
  end type
  type partly
    integer :: given = 1, missing
  end type
  real(8) :: shared
contains
  subroutine gives(scalar, explicit, assumed)
    real, intent(out) :: scalar, explicit(2), assumed(:)
    if (good) scalar = 1
    if (good) explicit = 1
    if (good) assumed = 1
  end

  real function half()
    if (good) half = 0.5
  end ! 17: half is used, but has no value

  subroutine locals(n)
    integer :: k, automatic(n)
    integer(1) :: tiny
    integer(2) :: small(2)
    real :: x, y, array(3)
    real(10) :: long
    complex(8) :: z
    logical :: flag
    logical(1) :: bit
    character(8) :: text
    character :: letter
    type(pair) :: two
    type(partly) :: some
    array(:2) = 0; two%left = 0; text(:2) = 'ab'; z%re = 1; small(1) = 0
    if (good) then
      k = 0; automatic = 0; tiny = -6; small(2) = 0; x = 0; array = 0; long = 0; z = 0; flag = .true.; bit = .false.
      text = ''; letter = 'a'; two%right = 0; some%missing = 0
    end if
    select case (chosen)
    case (1); print *, k ! 1: k is used, but has no value
    case (2); y = x; print *, y ! 2: x is used, but has no value
    case (3); print *, array(3) + 1 ! 3: array is used, but has no value
    case (4); print *, sum(array) ! 4: array is used, but has no value
    case (5); print *, automatic ! 5: automatic is used, but has no value
    case (6); print *, 2 * z ! 6: z is used, but has no value
    case (7); if (flag) print * ! 7: flag is used, but has no value
    case (8); if (bit) print * ! 8: bit is used, but has no value
    case (9); print *, text ! 9: text is used, but has no value
    case (10); if (letter == 'b') print * ! 10: letter is used, but has no value
    case (11); print *, tiny + 1 ! 11: tiny is used, but has no value
    case (12); print *, small(2) ! 12: small is used, but has no value
    case (13); print *, two%left + two%right ! 13: two%right is used, but has no value
    case (14); print *, some%given + some%missing ! 14: some%missing is used, but has no value
    case (15); print *, long * 2 ! 15: long is used, but has no value
    end select
  end
end

program undefined
  use unset
  real :: x, explicit(2), assumed(4), static(100), copy(100)
  real, allocatable :: list(:)
  integer, pointer :: p(:)
  type(pair), allocatable :: pairs(:)
  integer :: k
  call choose
  allocate (list(2), p(2), pairs(2))
  x = 0; explicit = 0; assumed = 0
  call gives(x, explicit, assumed(::2))
  if (good) then
    shared = 0; list = 0; p = 0; pairs = pair(0, 0); static(7) = 0
  end if
  select case (chosen)
  case (1:15); call locals(2)
  case (16); print *, shared ! 16: shared is used, but has no value
  case (17); print *, half()
  case (18); print *, x ! 18: x is used, but has no value
  case (19); print *, explicit(2) ! 19: explicit is used, but has no value
  case (20); print *, assumed(2), assumed(3) ! 20: assumed is used, but has no value
  case (21); list = list + 1 ! 21: list is used, but has no value
  case (22); print *, p(2) ! 22: p is used, but has no value
  case (23); print *, pairs(2)%left ! 23: pairs%left is used, but has no value
  case (24); print *, static(7) ! 24: static is used, but has no value
  end select
  ! Whole arrays may be copied with gaps, and a program may work out the very bits that mark one.
  copy = static
  pairs(1)%left = 1
  call copies(pairs(1), pairs(2))
  inquire (iolength=k) static
  print *, merge(static(1), 1., chosen < 0)
  k = -84215046 + bad
  call show(k)
contains
  subroutine copies(from, to)
    type(pair) :: from, to
    to = from
  end

  subroutine show(number)
    print *, number
  end
end
