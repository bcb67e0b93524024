! Prints the same under gfortran. It declares none of GNU's procedures.
module arguments
  implicit none
contains
  integer function twice()
    twice = 2 * inner()
  contains
    integer function inner()
      inner = iargc()
    end
  end
end

subroutine as_subroutines
  implicit none
  character :: c
  character(30) :: text
  integer :: status, now(8), three(3), nine(9), file(13), old
  integer(8) :: wide(9)
  integer :: i, opened(13)

  open (11, file='text')
  call fputc(11, 'a')
  call fputc(11, new_line('a'), status)
  write (11, '(a)') 'bc'
  rewind (11)
  do i = 1, 6
    call fgetc(11, c, status)
    if (status == 0) print '(i0)', iachar(c)
  end do
  print '(i0)', status
  close (11)

  call chmod('text   ', 'a=r,u+wx', status)
  call symlnk('text', 'soft')
  call link('text', 'hard', i)
  call stat('soft', file)
  print '(2(i0, 1x), o0, 2(1x, i0))', status, i, file(3), file(4), file(8)
  open (11, file='text')
  call fstat(11, opened)
  print '(l1)', all(opened(:8) == file(:8))
  call lstat('soft', file, status)
  print '(o0)', file(3)
  call stat('absent', file, status)
  call gerror(text)
  print '(i0, 1x, a)', status, text
  call umask(18, old)
  call umask(old, i)
  call kill(getpid(), 0, status)
  print '(i0, 1x, i0)', i, status

  call gmtime(1000000000, nine)
  print '(9(i0, 1x))', nine
  call ltime(1000000000, nine)
  print '(9(i0, 1x))', nine
  call ctime(1000000000, text)
  print '(a)', text
  do
    call date_and_time(values=now)
    call itime(three)
    call idate(nine(1:3))
    call date_and_time(values=wide(:8))
    if (wide(7) == now(7)) exit
  end do
  print '(2l1)', all(abs(three - now(5:7)) <= [0, 1, 59]), all(nine(1:3) == now(3:1:-1))
  call fget(c)
  call fput(c)
  call fput(new_line('a'))
end

subroutine as_functions
  implicit none
  integer :: status

  status = access('text', 'x')
  print '(i0, 1x, 4l1)', status, isatty(11), abs(time8() - time()) < 9, mclock() >= 0, mclock8() >= 0
end

use arguments
implicit none
print '(i0, 1x, i0)', iargc(), twice()
call as_subroutines
call as_functions
end
