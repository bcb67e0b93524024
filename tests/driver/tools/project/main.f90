program main
  use, intrinsic :: iso_c_binding, only: c_int
  use paths
  implicit none
  interface
    integer(c_int) function successor(n) bind(c)
      import :: c_int
      integer(c_int), value :: n
    end function
  end interface
  integer, external :: twice

  print '(a, 1x, i0)', join('C:', 'data'), successor(twice(version))
end program
