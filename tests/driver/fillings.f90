module kinds
  type plain
    real :: x(2)
    integer(2) :: k
  end type
  type partly
    integer :: given = 1, missing
    character(2) :: text
    type(plain) :: inner
  end type
  real :: shared(2, 2)
contains
  subroutine show(n)
    integer(1) :: tiny
    integer, save :: kept(2)
    integer :: given = 3
    real(8) :: automatic(n)
    complex :: z
    logical :: flags(2)
    character(n) :: text
    type(plain) :: one
    type(partly) :: some
    print '(4(i0, 1x), 2l2, 1x, a)', tiny, kept, given, flags, text
    print '(*(z0, 1x))', automatic, z, shared, one%x, some%inner%x
    print '(4(i0, 1x), a)', one%k, some%given, some%missing, some%inner%k, some%text
  end
end

use kinds
integer :: static(100000)
character(3) :: words(2)
call show(2)
print '(i0, 1x, 2a)', static(99999), words
end
