      subroutine draw(x)
      double precision x
      call random_number(x)
      end
