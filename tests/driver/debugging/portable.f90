! Nothing here depends on the width of an address, which flang takes to be 64 bits.
module portable
  real, allocatable :: field(:, :)
contains
  subroutine clear(n, values, text, any_rank)
    integer :: n, values(0:n), any_rank(..), total
    character(*) :: text
    common /shared/ total
    values(n) = total + len(text)
  end subroutine
end module
