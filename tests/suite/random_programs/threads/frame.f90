! The parts that random programs are made of. Words in capitals are replaced.
!
! Every number is an integer. An assignment stores one in 0..996, and an update changes it by about
! as much at most, so nothing overflows or is rounded. Every array and string has 24 elements.

! begin support
module support
  implicit none
  type :: bag
    integer :: id = 5
    integer, allocatable :: v(:)
  end type
  integer, private :: i
  integer, parameter :: ramp(24) = [(i, i = 1, 24)]
  ! A variable, so that the bounds and lengths made from it are not constants.
  integer :: n = 24
  integer(8) :: digest
  integer :: p
  !$omp threadprivate(p)
contains
  ! The digest is a sum, so the order of the calls does not matter.
  subroutine note(site, numbers)
    integer, intent(in) :: site, numbers(:)
    integer(8) :: hash
    integer :: q
    hash = site
    do q = 1, size(numbers)
      hash = modulo((hash + numbers(q)) * (hash + 1009), 1000000007_8)
    end do
    !$omp atomic
    digest = digest + hash
  end subroutine
end module
! end support

! begin procedure
subroutine NAME(ARGUMENTS)
integer :: q, i0, i1, i3, i4, i6, i7, i9, i10
integer(8) :: i2, i5, i8, i11
integer :: before_c, c(24)
common /kept/ before_c, c
!$omp threadprivate(/kept/)
BODY
end subroutine
! end procedure

! begin program
module program_SEED
use support
implicit none
contains
PROCEDURES
end module
! end program

! begin main
use support
implicit none
integer :: k, j, a(72), b(24), m(8, 7), before_c, c(24)
integer(8) :: l
integer(2) :: s
real(8) :: x, r(24)
complex(8) :: z
logical :: f
integer, allocatable :: h(:)
character(24) :: t
type(bag) :: d
common /kept/ before_c, c
!$omp threadprivate(/kept/)
CALLS
contains
  subroutine start()
    digest = 0
    k = 1; j = 20; l = 300; s = 44; x = 505; z = 66; f = .true.; p = 7
    a = [ramp, 3 * ramp, 5 * ramp]; b = 7 * ramp; r = 11 * ramp; h = 13 * ramp; c = 17 * ramp
    m = reshape(a, [8, 7]); t = 'abcdefghijklmnopqrstuvwx'; d = bag(8, 19 * ramp)
  end subroutine

  subroutine report(seed)
    character(*), intent(in) :: seed
    call note(1, [k, j, int(l), int(s), int(x), int(z), merge(1, 0, f), p, d%id])
    call note(2, [a, b, int(r), m, h, ichar(transfer(t, ['a'])), d%v, c])
    print *, seed, digest
    flush (6)
  end subroutine
end
! end main
