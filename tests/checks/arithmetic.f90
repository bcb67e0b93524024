include 'choice.inc'
program arithmetic
  use choice
  integer :: most, list(3), i
  integer(1) :: tiny
  integer(8) :: wide
  call choose
  most = huge(most); tiny = 100; wide = huge(wide); list = most
  select case (chosen)
  case (1); print *, most + bad ! 1: integer overflow: a sum is 2147483648, outside -2147483648:2147483647
  case (2); print *, -most - 2 * bad ! 2: integer overflow: a difference is -2147483649, outside -2147483648:2147483647
  case (3); tiny = tiny * int(1 + bad, 1) ! 3: integer overflow: a product is 200, outside -128:127
  case (4); print *, wide * (1 + bad) ! 4: integer overflow: a product does not fit in integer(8)
  case (5); print *, 2**(30 + bad) ! 5: integer overflow: a power does not fit in integer(4)
  case (6); list = list + bad ! 6: integer overflow: a sum is 2147483648, outside -2147483648:2147483647
  case (7); i = int(most, 8) + bad ! 7: integer overflow: a converted value is 2147483648, outside -2147483648:2147483647
  case (8); print *, 7 / (1 - bad) ! 8: integer division by zero
  case (9); print *, modulo(7_8, 1_8 - bad) ! 9: integer division by zero
  end select
  ! flang's own arithmetic overflows in these.
  print *, modulo(most - 1, most - bad), ishft(most, 32 - bad), nearest(-tiny * 1., 1.)
  print *, huge(i) - tiny + 5, dim(-most, 5 + bad), sign(-most - 1, -1), sign(-most - 1, -1 - bad)
  do i = most - 1, most - 1
  end do
end
