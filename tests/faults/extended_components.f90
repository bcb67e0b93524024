! Components of kind 10 are intact after every way of copying and initialising a record, and their
! input and output are unaffected.
module kinds
  implicit none
  type inner
    complex(10) :: z = (1.5_10, 2.5_10)
    real(10) :: e(3) = [3.5_10, 4.5_10, 5.5_10]
    complex(10) :: w(2, 2) = (6.5_10, 7.5_10)
  end type
  type, extends(inner) :: owner
    integer, allocatable :: v(:)
    type(inner) :: parts(2)
    real(10) :: last = 8.5_10
  end type
contains
  subroutine show(x)
    class(inner), intent(in) :: x
    print '(*(f5.1))', x%z, x%e, x%w(2, 2)
    select type (x)
    type is (owner)
      print '(*(f5.1))', x%parts(2)%z, x%parts(2)%e, x%parts(2)%w(2, 2), x%last
    end select
  end subroutine
  subroutine reset(x)
    class(inner), intent(out) :: x
  end subroutine
end module

program main
  use kinds
  implicit none
  type(owner) :: a, b, row(3)
  type(inner) :: plain
  class(inner), allocatable :: c, d(:)
  class(*), allocatable :: anything
  character(900) :: text
  namelist /group/ plain
  allocate (owner :: c)
  call show(c)
  a%z = (-1, -2)
  a%e = [-3, -4, -5]
  a%w = (-6, -7)
  a%parts = a%inner
  a%last = -8
  a%v = [1]
  b = a
  call show(b)
  call reset(b)
  call show(b)
  c = a
  call show(c)
  row(3:1:-2) = a
  call show(row(3))
  allocate (d(2), source=a%inner)
  call show(d(2))
  deallocate (d)
  allocate (d, source=[row(3:1:-2), a])
  call show(d(2))
  anything = a
  select type (anything)
  type is (owner)
    call show(anything)
  end select
  write (text, '(*(f5.1))') a%inner
  print '(a)', trim(text)
  write (text, *) a%inner
  read (text, *) plain
  call show(plain)
  text = '&group plain%e(2) = 9, plain%z = (10, 11), plain%w = 3*(0, 0), (12, 13) /'
  read (text, nml=group)
  call show(plain)
  text = '&group plain%e = 14, 15 plain%z = (16, 17) /'
  read (text, nml=group)
  call show(plain)
  open (10, status='scratch', form='unformatted')
  write (10) a%inner
  rewind (10)
  read (10) plain
  call show(plain)
end program
