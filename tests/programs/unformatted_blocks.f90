! Arrays and implied DO loops in unformatted records, in both byte orders. The bytes are read back as a stream.
implicit none
character(*), parameter :: orders(2) = ['little_endian', 'big_endian   ']
integer(2) :: short(40)
integer :: table(50, 4), back(50, 4), n, i, j, at, status
real(8), allocatable :: long(:)
complex(4) :: pairs(333), pairs_back(333)
integer(1), allocatable :: bytes(:)
short = [(int(i * 300, 2), i = 1, 40)]
table = reshape([(i * 70001, i = 1, 200)], shape(table))
long = [(i / 3d0, i = 1, 700)]
pairs = [(cmplx(i, -i) / 7, i = 1, 333)]
n = 45
do at = 1, 2
  open (10, file='records', form='unformatted', convert=orders(at), status='replace')
  write (10) short, table, long, pairs, table(::2, :)
  write (10) ((table(i + 1, j), i = 2, n), j = 1, 4), (table(3, j), j = 1, 4), (long(i), i = 5, 4)
  print '(i0, 1x, i0)', i, j
  write (10) n, (table(i, 2), i = 1, n)
  write (10) table(:39, 1)
  rewind (10)
  long = 0; back = 0
  read (10) short, back, long, pairs_back
  print '(3l2)', all(back == table), all(long == [(i / 3d0, i = 1, 700)]), all(pairs == pairs_back)
  back = 0
  read (10) ((back(i, j), i = 1, n - 1), j = 1, 4)
  print '(l2, 2(1x, i0))', all(back(:n - 1, :) == table(3:n + 1, :)), count(back == 0), i
  back = 0
  read (10) back(1, 1), (back(i, 3), i = 1, back(1, 1))
  print '(l2)', all(back(:n, 3) == table(:n, 2))
  back = 0
  read (10, iostat=status) (back(i, 1), i = 1, 50)
  print '(l2, 1x, i0)', status /= 0, count(back /= 0)
  backspace (10)
  back = 0
  read (10, iostat=status) back
  print '(l2, 1x, i0)', status /= 0, count(back /= 0)
  close (10)
  open (10, file='records', access='stream')
  inquire (10, size=i)
  allocate (bytes(i))
  read (10) bytes
  print '(i0, 1x, i0)', size(bytes), sum([(int(bytes(j), 8) * mod(j, 251), j = 1, size(bytes))])
  deallocate (bytes)
  close (10, status='delete')
end do

! Each element decides where the next one goes.
open (10, form='unformatted', status='scratch')
write (10) 2, 7, 8, 9
rewind (10)
back = 0
read (10) (back(i + back(1, 1), 1), i = 1, 4)
print '(*(i0, :, 1x))', back(:7, 1)
end
