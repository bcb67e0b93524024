! flags: -fstack-arrays
! Each loop makes hundreds of megabytes of temporaries, so it survives only if they are released.
program stack_growth
  implicit none
  integer, parameter :: trips = 10000
  character(:), allocatable :: text
  integer, allocatable :: numbers(:)
  integer :: i, j, total
  text = repeat('x', 100000)
  total = 0

  do i = 1, trips
    call use(text // 'a')
  end do
  i = 0
  do while (index(text // 'b', 'x') + i <= trips)
    i = i + 1
  end do
  outer: do i = 1, trips / 2
    do j = 1, 3
      call use(text // 'c')
      if (j == 2) cycle outer
      if (total < 0) exit outer
    end do
  end do outer
  print '(i0)', total

  ! A loop with two ways in.
  i = 0
  if (total > 0) goto 20
10 call use(text // 'd')
20 call use(text // 'ee')
  i = i + 1
  if (i < trips / 2) goto 10
  print '(i0)', total

  ! A temporary that an inner loop must leave alone.
  do i = 1, trips / 4
    associate (kept => text // 'f')
      j = 0
      do while (j < 3)
        call use(text // 'ggg')
        j = j + 1
      end do
      if (kept(100001:) /= 'f') error stop 'overwritten'
    end associate
  end do
  print '(i0)', total

  numbers = [(i, i = 1, 25000)]
  i = 0
  do while (i < trips / 5)
    call look(numbers(size(numbers):1:-1) + i)
    i = i + 1
  end do
  print '(i0)', total
contains
  subroutine use(string)
    character(*), intent(in) :: string
    total = total + len(string) - 100000
  end subroutine
  subroutine look(array)
    integer, intent(in) :: array(:)
    total = total + array(size(array))
  end subroutine
end program
