! Assigning a record with an allocatable component must copy all of its real(10) array.
program main
  implicit none
  type t
    real(10) :: e(2) = 0
    integer, allocatable :: v(:)
  end type
  type(t) :: a, b
  a%e = [1.5_10, 2.5_10]
  b = a
  print '(2f4.1)', b%e
end program
