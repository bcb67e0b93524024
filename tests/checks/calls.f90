include 'choice.inc'
program calls
  use choice
  real :: x, five(5), grid(3, 2)
  real(8) :: wide
  real, allocatable :: list(:)
  external takes_real, takes_two, takes_wide
  call choose
  x = 0; five = 0; grid = 0; wide = 0; k = 0
  allocate (list(4 - bad), source=0.)
  select case (chosen)
  case (1); if (.not. good) call takes_two(x) ! 1: takes_two is given 1 arguments, but takes 2
  case (2); if (.not. good) call takes_real(k) ! 2: argument 1 of takes_real is integer(4), but its dummy is real(4)
  case (3); if (.not. good) call takes_wide(x) ! 3: argument 1 of takes_wide is real(4), but its dummy is real(8)
  case (4); if (.not. good) x = gives_wide() ! 4: gives_wide is called as real(4), but is real(8)
  case (5); if (.not. good) call takes_shape(five) ! 5: argument 1 of takes_shape is real(4), but its dummy is passed through an explicit interface
  case (6); call takes_many(five, 5 + bad) ! 6: argument 1 of takes_many has 5 elements, but its dummy a has 6
  case (7); call takes_many(grid(1 + bad, 2), 3) ! 7: argument 1 of takes_many has 2 elements, but its dummy a has 3
  case (8); call takes_many(list, 4) ! 8: argument 1 of takes_many has 3 elements, but its dummy a has 4
  case (9); call takes_open(five, 5 + bad)
  case (10); call hands_on(five, 4 + bad)
  case (11); if (good) call changes(k); if (.not. good) call changes(3)
  case (12); if (good) call changes(k); if (.not. good) call hands_on_number(k + 1)
  case (13)
    do i = 1, 2
      if (good) call changes(k)
      if (.not. good) call changes(i)
    end do
  case (14); if (good) call applies(takes_real); if (.not. good) call applies(takes_wide)
  end select
  call takes_real(five(2))
  call takes_wide(wide)
  call takes_open(grid(2, 1), 5)
end
