      recursive subroutine bounce(depth, v, s)
      integer depth, v(3), s
      call down(depth, v, s)
      end
