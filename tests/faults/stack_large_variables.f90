! Every kind of large variable fits a stack of 8 MiB, whichever way its scope is left. Each level of a
! recursion has its own variables.
module shapes
  implicit none
  integer, parameter :: many = 3000000
  type grid
    integer :: cells(many)
  end type
contains
  function ramp() result(r)
    integer :: r(many), i
    ! With constant bounds, flang would work the whole array out when compiling.
    r = [(mod(i, 7), i = 1, many + command_argument_count())]
  end function
  function ramp_of(n) result(r)
    integer, intent(in) :: n
    integer :: r(n)
    r = 2
  end function
  function filled(n) result(g)
    integer, intent(in) :: n
    type(grid) :: g
    g%cells = n
  end function
  function blanks(n) result(text)
    integer, intent(in) :: n
    character(n) :: text
    text = 'x'
  end function
  subroutine touch(a, n)
    integer :: n, a(n)
    a(1) = 1
    a(n) = 2
  end subroutine
  subroutine fixed()
    character(12000000) :: text
    type(grid) :: g, h
    text = 'abc'
    g = filled(3)
    h = g
    print '(*(i0,:,1x))', len_trim(text), sum(h%cells), sum(ramp()), total(filled(1))
  end subroutine
  integer function total(g)
    type(grid), intent(in) :: g
    total = sum(g%cells)
  end function
  subroutine automatic(n)
    integer, intent(in) :: n
    character(4 * n) :: text
    character(n) :: words(4)
    complex(8) :: z(n)
    text = 'ab'
    words = 'c'
    z = (1, 2)
    print '(*(i0,:,1x))', len_trim(text // 'z'), sum(len_trim(words)), nint(aimag(sum(z))), &
      sum(ramp_of(n)), len_trim(blanks(4 * n)), inner()
  contains
    integer function inner()
      inner = nint(real(z(n)))
    end function
  end subroutine
  integer function leaves_early(way, n) result(r)
    integer, intent(in) :: way, n
    integer :: a(n), b(2 * many), i
    call touch(a, n)
    call touch(b, size(b))
    r = a(n) + b(1)
    if (way == 0) return
    do i = 1, 3
      block
        integer :: c(n + i)
        call touch(c, n + i)
        r = r + c(1)
        if (way == 1) cycle
        if (way == 2) exit
        if (way == 3) return
        goto 10
      end block
    end do
10  r = r + a(1)
  end function
  recursive integer function own_copies(depth) result(r)
    integer, intent(in) :: depth
    integer :: a(100000), b(depth * 1000)
    a = depth
    b = depth
    r = 0
    if (depth > 1) r = own_copies(depth - 1)
    r = r + a(depth) + b(depth)
  end function
  subroutine many_arrays(n)
    integer, intent(in) :: n
    integer, dimension(n) :: a, b, c, d, e, f, g, h, i, j, k, l
    a = 1; b = a; c = b; d = c; e = d; f = e; g = f; h = g; i = h; j = i; k = j; l = k
    print '(i0)', sum(a + b + c + d + e + f + g + h + i + j + k + l)
  end subroutine
end module

program main
  use shapes
  implicit none
  integer :: i, sum_of_results
  call fixed()
  call automatic(many)
  call automatic(2)
  sum_of_results = 0
  do i = 0, 499
    sum_of_results = sum_of_results + leaves_early(mod(i, 5), 2 * many)
  end do
  print '(i0)', sum_of_results, own_copies(100)
  call many_arrays(3)
  call many_arrays(200000)
  block
    integer :: local(many)
    local = 1
    print '(i0)', sum(local), total(filled(2))
  end block
end program
