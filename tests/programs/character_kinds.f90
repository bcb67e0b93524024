! Conversions between kinds of character, and wide strings in descriptors, records and temporaries.
program character_kinds
  implicit none
  type :: entry
    character(2, 4) :: key
    character(:, 4), allocatable :: value
  end type
  character(6) :: narrow
  character(8, 4) :: wide, table(2, 2)
  character(:, 4), allocatable :: grown, list(:)
  type(entry) :: entries(3)
  integer :: i
  narrow = 'ab' // char(200) // 'd'
  wide = narrow
  call codes(wide)
  wide(2:3) = char(8364, 4) // char(255, 4)
  narrow = wide(3:)
  print '(*(i0, :, 1x))', (ichar(narrow(i:i)), i = 1, 6)
  call codes(trim(wide(2:)) // repeat(wide(1:1), 2))
  grown = narrow(2:1)
  print '(i0)', len(grown)
  do i = 1, 3
    grown = grown // char(1000 * i, 4)
    entries(i) = entry(grown, grown)
  end do
  call codes(entries(3)%value)
  call rows(entries%key)
  list = [character(3, 4) :: 4_'one', 4_'to', grown]
  call rows(list(3:1:-2)(2:))
  table = narrow(2:2)
  table(2, :) = 4_'second'
  call rows(table(:, 2)(:2))
  print '(3(i0, 1x), 2l2)', index(wide, char(255, 4)), len_trim(wide), scan(grown, grown(3:)), &
    wide < grown, list(2) == 4_'to'
  select case (list(2))
  case (4_'a':4_'m')
    print '(a)', 'early'
  case (4_'to')
    print '(a)', 'found'
  end select
contains
  subroutine codes(text)
    character(*, 4), intent(in) :: text
    integer :: at
    print '(*(i0, :, 1x))', (ichar(text(at:at)), at = 1, len(text))
  end subroutine
  subroutine rows(texts)
    character(*, 4), intent(in) :: texts(:)
    integer :: row
    do row = 1, size(texts)
      call codes(texts(row))
    end do
  end subroutine
end program
