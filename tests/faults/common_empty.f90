! COMMON blocks of no size, which flang gives an alignment of zero.
program common_empty
  implicit none
  real :: nothing(0)
  character(0) :: no_text
  common nothing
  common /words/ no_text
  print '(i0, 1x, 3a)', size(nothing), '<', no_text, '>'
end program
