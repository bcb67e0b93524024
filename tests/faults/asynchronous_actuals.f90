! Only a dummy with one of these attributes needs an explicit interface.
module buffers
  type pair
    integer, allocatable :: data(:)
  end type
  integer, asynchronous :: grid(2, 0:1) = 1
contains
  subroutine pass_on(open_ended, strided)
    integer, asynchronous :: open_ended(*), strided(:)
    call fill(open_ended, 1, 5)
    call fill(strided, size(strided), 6)
  end
end

use buffers
integer, volatile :: single, loc
integer, asynchronous, allocatable :: long(:)
character(3), asynchronous :: text
type(pair), asynchronous :: both
long = [0, 0, 0, 0]
both%data = [0, 0]
loc = 9
call fill(grid, 3, 2)
call bump(single, loc)
call fill(long, 4, 4)
call pass_on(long, long(2::2))
call fill(both%data, 2, 7)
call spell(text)
print '(12(i0, 1x), a)', grid, single, long, both%data, loc, text
end

subroutine fill(x, n, value)
  integer x(n), value
  x = value
end

subroutine bump(to, from)
  integer to, from
  to = from + 1
end

subroutine spell(text)
  character(*) text
  write (text, '(a, i0)') 'n=', len(text)
end
