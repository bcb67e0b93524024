      subroutine takes_two(x, y)
      end
      subroutine takes_real(x)
      end
      subroutine takes_wide(x)
      real(8) x
      end
      real(8) function gives_wide()
      gives_wide = 1
      end
      subroutine takes_shape(a)
      real a(:)
      end
      subroutine takes_many(a, n)
      real a(n)
      a(1) = 0
      end
      subroutine takes_open(a, n)
      real a(*)
      do i = 1, n
        a(i) = 1 ! 9: element 6 of a is used, but its argument has 5
      end do
      end
      subroutine hands_on(a, n)
      real a(*)
      call takes_many(a(2), n) ! 10: argument 1 of takes_many has 4 elements, but its dummy a has 5
      end
      subroutine changes(k)
      k = 7 ! 11: k is changed, but its argument is a constant or an expression ! 12: k is changed, but its argument is a constant or an expression ! 13: k is changed, but its argument is the variable of a running DO loop
      end
      subroutine hands_on_number(k)
      call changes(k)
      end
      subroutine applies(action)
      call action(1.) ! 14: argument 1 of takes_wide is real(4), but its dummy is real(8)
      end
