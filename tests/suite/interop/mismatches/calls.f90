subroutine to_c(p, f)
  use kinds
  type(c_ptr) :: p
  type(c_funptr) :: f
  interface
    subroutine c_value(n) bind(c)
      integer :: n
    end
    subroutine c_pointer(p) bind(c)
      import
      type(c_ptr) :: p
    end
    subroutine c_pointer_value(p) bind(c, name="c_handle")
      import
      type(c_ptr), value :: p
    end
    subroutine c_enum(c) bind(c)
      integer, value :: c
    end
    subroutine c_union(n) bind(c)
      import
      type(word), value :: n
    end
    subroutine c_real_union(x) bind(c)
      real, value :: x
    end
    subroutine c_bits(f, g) bind(c)
      import
      type(word), value :: f
      type(word) :: g
    end
    subroutine c_callback(f) bind(c)
      import
      type(c_funptr) :: f
    end
    subroutine c_visits(f) bind(c)
      import
      type(c_funptr), value :: f
    end
    subroutine right_visitor() bind(c)
    end
    subroutine wrong_visitor() bind(c)
    end
    subroutine c_counted(s) bind(c)
      character :: s(*)
    end
    subroutine c_print(format, n) bind(c)
      character :: format(*)
      integer, value :: n
    end
    subroutine c_print_real(format, x) bind(c)
      character :: format(*)
      real(8), value :: x
    end
    subroutine c_status() bind(c)
    end
  end interface
  call c_value(1) ! WRONG on all: is VALUE missing?
  call c_pointer(p) ! WRONG on all: is VALUE missing?
  call c_pointer_value(p)
  call c_enum(1)
  call c_union(word(1))
  call c_real_union(1.0) ! WRONG on all but i686-linux: and is looked for in
  call c_bits(word(1), word(2))
  call c_callback(f) ! WRONG on all: is VALUE missing?
  call c_visits(c_funloc(right_visitor))
  call c_visits(c_funloc(wrong_visitor))
  call c_counted('abc') ! WRONG on all: but defined with 2 arguments
  call c_print('%d', 1) ! WRONG on arm64-apple-darwin: without `...`
  call c_print_real('%f', 1d0) ! WRONG on all but aarch64-linux i686-linux: without `...`
  call c_status()
  call c_strings('a', 'bc')
  call c_old(1, 2d0)
  call c_old(1, 2e0) ! WRONG on all: argument 2 (`x`)
end

subroutine to_fortran(v, d, i)
  real :: v(4)
  real(8) :: d, pairs(4), single
  external applies
  call wide(1_8)
  call wide(1) ! WRONG on all: the address of `integer(4)`, but received as the address of `integer(8)`
  call assumed_shape(v) ! WRONG on all: is an explicit interface missing?
  call three(v, v(2), v(3))
  call three(v, v) ! WRONG on all: called with 2 arguments, but defined with 3
  call three(v, v, v, v) ! WRONG on all: called with 4 arguments
  call three(v, i, v) ! WRONG on all: argument 2 (`b`)
  call complex_array(pairs)
  call complex_scalar(d) ! WRONG on all: the address of `complex(8)`
  call single_value(%val(v(1)))
  call applies(v, v) ! WRONG on all: received as a procedure
  call assumed_length('text')
  d = single() ! WRONG on all: but returns `real(4)`
  d = text(1) ! WRONG on all: travels differently
end
