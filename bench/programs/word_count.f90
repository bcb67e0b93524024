! Strings: splitting lines into words, and a hash table with keys of fixed length.
module words
  implicit none
  character(16) :: keys(0:4095) = ''
  integer :: counts(0:4095) = 0
contains
  pure function lower(text)
    character(*), intent(in) :: text
    character(len(text)) :: lower
    integer :: i, at
    lower = text
    do i = 1, len(text)
      at = index('ABCDEFGHIJKLMNOPQRSTUVWXYZ', text(i:i))
      if (at > 0) lower(i:i) = achar(iachar('a') + at - 1)
    end do
  end function

  subroutine add(word)
    character(*), intent(in) :: word
    integer :: i, at
    at = 0
    do i = 1, len_trim(word)
      at = mod(at * 31 + iachar(word(i:i)), size(keys))
    end do
    do while (keys(at) /= '' .and. keys(at) /= word)
      at = mod(at + 1, size(keys))
    end do
    keys(at) = word
    counts(at) = counts(at) + 1
  end subroutine

  subroutine split(line)
    character(*), intent(in) :: line
    character(len(line)) :: rest
    integer :: gap
    rest = adjustl(line)
    do while (len_trim(rest) > 0)
      gap = scan(rest, ' ,')
      call add(lower(trim(rest(:gap - 1))))
      rest = adjustl(rest(gap + 1:))
    end do
  end subroutine
end module

program word_count
  use words
  implicit none
  character(4), parameter :: parts(7) = ['Ka  ', 'lo  ', 'MIR ', 'tane', 'su  ', 'Or  ', 'vel ']
  character(100) :: line
  integer :: i, k, state
  state = 1
  do i = 1, 80000
    line = ''
    do k = 1, 8
      state = mod(state * 75 + 74, 65537)
      line = trim(line) // ' ' // trim(parts(1 + mod(state, 7))) // trim(parts(1 + mod(state / 7, 7))) // ','
    end do
    call split(line)
  end do
  if (sum(counts) /= 640000 .or. count(counts > 0) /= 49) error stop 'wrong count'
  print '(i0)', maxval(counts)
end program
