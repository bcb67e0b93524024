! The results of a function and its ENTRY are one allocatable, also to an internal procedure.
function f(n, k)
  integer :: n, k
  integer, allocatable :: f(:), e(:)
entry e(n, k)
  allocate(f(n))
  f = 1
  call inner
contains
  subroutine inner
    integer :: i
    do i = 2, n
      f(i) = e(i-k) + 1
    end do
  end subroutine
end
program p
  interface
    function f(n, k)
      integer :: n, k
      integer, allocatable :: f(:)
    end function
  end interface
  print *, sum(f(100, 1 + command_argument_count()))
end
