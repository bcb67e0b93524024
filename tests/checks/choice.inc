! The first argument chooses a case. The second is 1 for its error, or 0 for its corrected twin.
module choice
  integer :: chosen, bad
  logical :: good
contains
  subroutine choose
    character(8) :: word
    call get_command_argument(1, word)
    read (word, *) chosen
    call get_command_argument(2, word)
    read (word, *) bad
    good = bad == 0
  end
end
