! The source of the .fir files in this folder. It prints "abcabc 29 5 32".
module parts
  type, bind(c) :: pair
    real(8) :: weight
    integer :: count
  end type
contains
  real(8) function scaled(p, z) bind(c)
    type(pair), value :: p
    complex, value :: z
    scaled = p%weight * aimag(z * z) + p%count
  end function

  function twice(text)
    character(*), intent(in) :: text
    character(2 * len(text)) :: twice
    twice = text // text
  end function

  subroutine add(total, part)
    integer, intent(inout) :: total(:)
    integer, intent(in) :: part(:)
    integer :: i
    do concurrent (i = 1:size(total))
      total(i) = total(i) + part(i)
    end do
  end subroutine

  integer function apply(f)
    integer, external :: f
    apply = f()
  end function
end module

subroutine run(n)
  use parts
  integer, allocatable :: a(:)
  integer :: b(n)
  b = 4
  a = b
  call add(a(::2), b)
  print '(a, 3(1x, i0))', twice('abc'), nint(scaled(pair(6.5d0, 3), (1.0, 2.0))), apply(hosts), sum(a)
contains
  integer function hosts()
    hosts = n
  end function
end

call run(5)
end
