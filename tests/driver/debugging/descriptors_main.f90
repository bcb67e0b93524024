subroutine observe(total)
  real :: total
  total = total + 1
end subroutine

program descriptors
  use records
  implicit none
  type(named) :: item, pair(2)
  type(outer) :: wrapped
  character(4), target :: text = 'seen'
  character(:), allocatable :: held
  real :: w(5) = [1, 2, 3, 4, 5], grid(2, 2) = reshape([6, 7, 8, 9], [2, 2]), total
  item%n = 3
  item%name = 'plate'
  item%view => text
  item%words = ['one', 'two']
  item%values = [0.5, 1.5, 2.5]
  pair(2)%name = 'second'
  wrapped%inner%name = 'wrapped'
  held = 'held'
  call relax(item, wrapped, pair, pair, w(::2), grid, ['ab', 'cd'], held, total, 2, grid, 'word')
  print *, total
end program
