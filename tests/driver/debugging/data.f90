! No procedure here sees these, so only the files that use them know the lower bounds.
module tables
  implicit none
  integer, parameter :: answer = 42
  integer :: counter = 7, hidden = 8, offsets(-1:1) = [10, 20, 30]
  real, allocatable :: grid(:, :)
  character(:), allocatable :: titles(:)
end module

module rival
  implicit none
  integer :: counter = 100, extra = 200
end module
