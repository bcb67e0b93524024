! Sorting: quicksort on sections of integers, and merge sort on records.
module sorts
  implicit none
  type :: entry
    real :: key
    integer :: place
  end type
contains
  recursive subroutine quicksort(a)
    integer, intent(inout) :: a(:)
    integer :: i, j, pivot, held
    if (size(a) < 2) return
    pivot = a((size(a) + 1) / 2)
    i = 1
    j = size(a)
    do while (i <= j)
      do while (a(i) < pivot)
        i = i + 1
      end do
      do while (a(j) > pivot)
        j = j - 1
      end do
      if (i > j) exit
      held = a(i)
      a(i) = a(j)
      a(j) = held
      i = i + 1
      j = j - 1
    end do
    call quicksort(a(:j))
    call quicksort(a(i:))
  end subroutine

  recursive subroutine merge_sort(a, work)
    type(entry), intent(inout) :: a(:), work(:)
    integer :: half, i, j, k
    if (size(a) < 2) return
    half = size(a) / 2
    call merge_sort(a(:half), work)
    call merge_sort(a(half + 1:), work)
    work(:half) = a(:half)
    i = 1
    j = half + 1
    do k = 1, size(a)
      if (i > half) exit
      if (j <= size(a)) then
        if (a(j)%key < work(i)%key) then
          a(k) = a(j)
          j = j + 1
          cycle
        end if
      end if
      a(k) = work(i)
      i = i + 1
    end do
  end subroutine
end module

program sorting
  use sorts
  implicit none
  integer, parameter :: n = 60000
  integer :: numbers(n), i, state, round
  type(entry) :: entries(n), work(n)
  state = 1
  do round = 1, 20
    do i = 1, n
      state = mod(state * 75 + 74, 65537)
      numbers(i) = state
      entries(i) = entry(state, i)
    end do
    call quicksort(numbers)
    call merge_sort(entries, work)
    if (any(numbers(2:) < numbers(:n - 1)) .or. any(entries%key /= numbers)) error stop 'not sorted'
  end do
  print '(i0, 1x, i0)', numbers(n / 2), entries(n / 2)%place
end program
