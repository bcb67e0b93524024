! FORALL and WHERE that must save their right-hand sides first, with more of them than the first block holds.
implicit none
type job
  integer :: id
  real(8) :: cost
  character(3) :: tag
end type
type owner
  integer, allocatable :: parts(:)
end type
type(job) :: jobs(300)
type(owner) :: owners(4)
character(2) :: words(5) = ['aa', 'bb', 'cc', 'dd', 'ee']
integer :: square(30, 30), i, j, n
jobs = [(job(i, mod(i, 7), achar(65 + mod(i, 26))), i = 1, 300)]
do n = 0, 300, 150
  forall (i = 2:n) jobs(i) = jobs(i - 1)
  where (jobs%cost > 3) jobs = jobs(300:1:-1)
  print '(i0, 1x, i0, 1x, a)', sum(jobs%id * [(i, i = 1, 300)]), nint(sum(jobs%cost)), jobs(77)%tag
end do
square = reshape([(i, i = 1, 900)], shape(square))
forall (i = 1:30)
  forall (j = 1:i, mod(i + j, 3) > 0) square(i, j) = square(j, i) + square(31 - j, j)
end forall
print '(i0)', sum(square * transpose(square))
forall (i = 1:4) words(i + 1) = words(i)
print '(5a)', words
do i = 1, 4
  owners(i)%parts = [(j, j = 1, i)]
end do
forall (i = 1:4) owners(i) = owners(5 - i)
print '(4i2)', (size(owners(i)%parts), i = 1, 4)
end
