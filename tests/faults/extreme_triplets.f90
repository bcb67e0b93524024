! A section has the right extent whatever its step, and an empty one whatever its bounds.
program extreme_triplets
  implicit none
  integer :: a(5) = [1, 2, 3, 4, 5]
  integer(8), volatile :: most = huge(0_8), two = 2
  call show(a(two:5:most))
  call show(a(4:1:-most))
  call show(a(most:-most))
  call show(a(-most:most:-1))
  call show(a(5:1:-two))
  call show(a(two:1:two))
contains
  subroutine show(x)
    integer :: x(:)
    print '(*(i0,:,1x))', size(x), x
  end subroutine
end program
