include 'choice.inc'
program gfortrans
  use choice
  integer :: i, k
  call choose
  k = 5
  select case (chosen)
  case (1)
    do i = 1, 3, 1 - bad ! 1: the step of a DO loop is zero
    end do
  case (2)
    do i = 1, 3, 1 - bad ! 2: the step of a DO loop is zero
      if (i == k) exit
    end do
  case (3)
    do i = 1, 3 ! 3: the DO variable i has been changed from 1 to 2
      call step
    end do
  case (4); call again(bad)
  case (5); print *, btest(k, 31 + bad) ! 5: the position of a bit, or the size of a shift, is 32, outside 0:31
  case (6); print *, ibclr(k, -bad) ! 6: the position of a bit, or the size of a shift, is -1, outside 0:31
  case (7); print *, ishft(k, -32 - bad) ! 7: the position of a bit, or the size of a shift, is 33, outside 0:32
  end select
  print *, ishftc(k, 3 + bad, 3 + bad), ibits(k, 32 - bad, bad), maskl(32 - bad), maskr(bad), dshiftl(k, k, 32 - bad), depth(3)
contains
  subroutine step
    if (.not. good) i = i + 1
  end

  subroutine again(more) ! 4: again is called while it runs, but is not RECURSIVE
    if (more > 0) call through
  end

  subroutine through
    call again(0)
  end

  recursive integer function depth(n) result(d)
    d = 0
    if (n > 0) d = 1 + depth(n - 1)
  end
end
