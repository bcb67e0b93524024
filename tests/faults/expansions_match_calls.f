!     flang calls its runtime for these.
      real(8) function norm2_double(x) bind(c)
      real(8) x(4)
      norm2_double = norm2(x)
      end
      real(4) function norm2_single(x) bind(c)
      real(4) x(4)
      norm2_single = norm2(x)
      end
