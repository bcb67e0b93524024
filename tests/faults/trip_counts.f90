! No loop here overflows, although the distance between its bounds does.
integer :: i, n, trips, zero
integer(1) :: small, by
integer(8) :: large, most
integer(16) :: widest, other
zero = command_argument_count()
n = 2000000000 + zero
do i = -n, n, 1000000
  if (i > 3) exit
end do
print '(i0)', i
do i = 0, huge(i)
  if (i == 7) exit
end do
print '(i0)', i
do i = n, -n
  if (i > 0) exit
  stop 1
end do
trips = 0
do i = n, -n, -n / 20
  trips = trips + 1
  if (zero > 0) exit
end do
print '(i0)', trips
do by = -3_1, 3_1, 2_1
  trips = 0
  do small = -100_1 * sign(1_1, by), 100_1 * sign(1_1, by), by
    trips = trips + 1
    if (zero > 0) exit
  end do
  print '(i0)', trips
end do
trips = 0
do small = int(zero - 128, 1), huge(small)
  trips = trips + 1
  if (small == huge(small)) exit
end do
print '(i0)', trips
most = huge(most) - zero
do large = -most - 1, most
  if (large == 4 - most) exit
end do
print '(i0)', large + most
do widest = huge(widest), -huge(widest), -2
  if (widest < huge(widest) - 9) exit
end do
print '(i0)', huge(widest) - widest
most = 2_8**62 + zero
trips = 0
do large = -most, most, most / 4
  trips = trips + 1
  if (zero > 0) exit
end do
print '(i0)', trips
trips = 0
do large = -most, most, most / 4
  trips = trips + 1
end do
print '(i0)', trips
trips = 0
do large = most + 1, -most - 1
  trips = trips + 1
end do
print '(i0)', trips
widest = 2_16**70 + zero
trips = 0
do other = widest, 3 * widest, widest / 2
  trips = trips + int(other / widest)
end do
print '(i0, 1x, i0)', trips, other / widest
print '(*(i0, :, 1x))', (other / 2_16**60, other = widest, widest + 1), other - widest
end
