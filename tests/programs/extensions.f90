! flags: -funsigned
! flang's extensions to the standard: unsigned integers and Cray pointers.
program extensions
  implicit none
  unsigned, volatile :: big = 4000000000u
  unsigned(1), volatile :: small = 200u_1
  unsigned(8) :: wide(3)
  class(*), allocatable :: anything
  real :: store(4) = [1, 2, 3, 4], view(2)
  pointer (at, view)

  wide = [uint(big, 8), uint(small, 8), uint(big, 8) * 4u_8]
  print '(*(i0, :, 1x))', wide, big / 3u, mod(big, 7u), small + small, shiftr(big, 30)
  print '(2l2)', big > 5u, wide(2) < wide(3)
  anything = small
  select type (anything)
  type is (integer(1))
    print '(a)', 'signed'
  type is (unsigned(1))
    print '(a, i0)', 'unsigned ', anything
  end select

  at = loc(store(2))
  view = -view
  at = at + 4
  print '(6f5.1)', store, view
end program
