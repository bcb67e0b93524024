! One call writes an element that the next reads through another dummy. Within each call the dummies
! obey Fortran's rules, since the one that overlaps is left alone. flang 22 prints other values at -O2.
module trips
  implicit none
contains
  subroutine bump(a, b)
    integer :: a, b
    a = b + 1
  end subroutine

  subroutine count_section(a, b, reads, total)
    integer :: a(:), b(:), total
    logical, value :: reads
    if (reads) total = total + b(1)
    a(1) = a(1) + 1
  end subroutine

  subroutine count_element(a, b, reads, total)
    integer :: a, b, total
    logical, value :: reads
    if (reads) total = total + b
    a = a + 1
  end subroutine

  subroutine passes_on(a, b, reads, total)
    integer :: a, b, total
    logical, value :: reads
    call count_element(a, b, reads, total)
  end subroutine

  subroutine tally(picks, n, totals)
    integer :: n, picks(n), totals(3), x(8), i
    totals = 0
    x = picks(1:8)
    do i = 1, n
      call count_section(x(picks(i):picks(i)), x(1:1), picks(i) /= 1, totals(1))
    end do
    x = picks(1:8)
    do i = 1, n
      call count_element(x(picks(i)), x(1), picks(i) /= 1, totals(2))
    end do
    x = picks(1:8)
    do i = 1, n
      call passes_on(x(picks(i)), x(1), picks(i) /= 1, totals(3))
    end do
  end subroutine
end module

program inline_overlap
  use trips
  implicit none
  integer, volatile :: length = 999
  integer :: chain(1000), picks(1000), totals(3), i, n
  n = length
  chain = 0
  do i = 1, n
    call bump(chain(i + 1), chain(i))
  end do
  picks = [(mod(i, 3) + 1, i = 1, 1000)]
  call tally(picks, n, totals)
  print '(*(i0, :, 1x))', chain(1000), totals
end program
