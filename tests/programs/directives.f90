! Directives, and rarer statements that come with operations or attributes of their own.
module helpers
  implicit none
  interface
    subroutine first_byte(anything, byte)
      real :: anything(*)
      !dir$ ignore_tkr anything
      integer(1) :: byte
    end subroutine
  end interface
contains
  pure integer function square(n)
    integer, intent(in) :: n
    square = n * n
  end function
end module

subroutine first_byte(bytes, byte)
  integer(1) :: bytes(*), byte
  byte = bytes(1)
end subroutine

program directives
  use helpers
  implicit none
  integer :: i, a(16), total
  integer(1) :: byte
  character(40) :: line
  real :: speeds(2) = 0
  namelist /settings/ total, speeds
  !dir$ unroll 4
  do i = 1, 16
    !dir$ forceinline
    a(i) = square(i)
  end do
  !dir$ vector always
  !dir$ ivdep
  do i = 1, 16
    !dir$ prefetch a(i)
    a(i) = a(i) + 1
  end do
  total = 0
  !dir$ novector
  !dir$ nounroll
  do i = 1, 16
    if (a(i) > 200) exit
    !dir$ noinline
    total = total + square(a(i))
  end do
  !dir$ unroll_and_jam 2
  do concurrent (i = 1:16)
    a(i) = -a(i)
  end do
  call first_byte('A', byte)
  print '(3(i0, :, 1x))', total, sum(a), byte
  line = '&settings speeds(2)=1.5 total=3 /'
  read (line, nml=settings)
  print '(i0, 2f4.1)', total, speeds
end program
