! Internal procedures as arguments and pointer targets: each must see its own instance of the host.
module callers
  implicit none
  abstract interface
    integer function counter(step)
      integer, intent(in) :: step
    end function
    function namer(first, second)
      character(*), intent(in) :: first, second
      character(9) :: namer
    end function
  end interface
  type :: callback
    procedure(counter), pointer, nopass :: run => null()
  end type
contains
  recursive subroutine descend(depth, outer)
    integer, intent(in) :: depth
    procedure(counter), optional :: outer
    integer :: mine
    mine = 100 * depth
    if (present(outer)) mine = mine + outer(1)
    if (depth < 3) call descend(depth + 1, add)
    print '(i0, 1x, i0)', depth, mine
  contains
    integer function add(step)
      integer, intent(in) :: step
      mine = mine + step
      add = mine
    end function
  end subroutine
  subroutine greet(name)
    procedure(namer) :: name
    print '(a)', name('ab', 'cde')
  end subroutine
  subroutine crowded(f)
    interface
      complex(8) function f(a, b, c, d, e, g, h, z)
        integer, value :: a, b, c, d, e, g, h
        complex(8), value :: z
      end function
    end interface
    print '(2f6.1)', f(1, 2, 3, 4, 5, 6, 7, (1d0, 2d0))
  end subroutine
  subroutine host(text, weights)
    character(*), intent(in) :: text
    real(8), intent(in) :: weights(:)
    type(callback) :: stored
    integer :: total, i, last
    total = 0
    call greet(join)
    call crowded(weigh)
    do i = 1, 3
      stored%run => tally
      last = stored%run(i)
    end do
    print '(i0, 1x, i0)', total, last
  contains
    function join(first, second)
      character(*), intent(in) :: first, second
      character(9) :: join
      join = first // text // second
    end function
    complex(8) function weigh(a, b, c, d, e, g, h, z)
      integer, value :: a, b, c, d, e, g, h
      complex(8), value :: z
      weigh = z * weights(2) + (a + b + c + d + e + g + 10 * h)
    end function
    integer function tally(step)
      integer, intent(in) :: step
      total = total + step * len(text)
      tally = -total
    end function
  end subroutine
end module

program internal_procedures
  use callers
  implicit none
  call descend(1)
  call host('-++-', [1d0, 3d0])
end program
