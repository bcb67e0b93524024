! Strings of deferred length: appending, searching, replacing and comparing.
module texts
  implicit none
  type :: string
    character(:), allocatable :: text
  end type
contains
  pure function decimal(number) result(text)
    integer, intent(in) :: number
    character(:), allocatable :: text
    integer :: rest
    text = ''
    rest = number
    do
      text = achar(iachar('0') + mod(rest, 10)) // text
      rest = rest / 10
      if (rest == 0) exit
    end do
  end function

  pure function replaced(text, old, new) result(changed)
    character(*), intent(in) :: text, old, new
    character(:), allocatable :: changed
    integer :: from, at
    changed = ''
    from = 1
    do
      at = index(text(from:), old)
      if (at == 0) exit
      changed = changed // text(from:from + at - 2) // new
      from = from + at - 1 + len(old)
    end do
    changed = changed // text(from:)
  end function

  subroutine fill(rows, k, total)
    type(string), intent(inout) :: rows(:)
    integer, intent(in) :: k
    integer, intent(inout) :: total
    type(string) :: held
    integer :: i
    do i = 1, size(rows)
      rows(i)%text = 'key = ' // decimal(i * k) // '; ' // repeat('-', mod(i, 4)) // ' key = ' // decimal(k)
      held = rows(i)
      rows(i)%text = replaced(held%text, 'key', 'name')
      if (replaced(rows(i)%text, 'name', 'key') /= held%text) error stop 'no round trip'
      total = total + verify(rows(i)%text, 'name =') + index(rows(i)%text, '=', back=.true.)
    end do
  end subroutine
end module

program text_building
  use texts
  implicit none
  type(string) :: rows(50)
  integer :: k, total
  total = 0
  do k = 1, 3000
    call fill(rows, k, total)
  end do
  print '(i0)', total
end program
