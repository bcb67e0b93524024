! Fails in the way that its argument names. The tests find lines by their comments.
module failing
  implicit none
  integer, volatile :: zero = 0
contains
  subroutine outer(way)
    character(*) :: way
    call inner()
    print *, 'survived'
  contains
    subroutine inner()
      use iso_c_binding
      interface
        subroutine send(number) bind(c, name='raise')
          integer, value :: number
        end
      end interface
      integer, pointer, volatile :: p
      integer, allocatable :: a(:)
      character(3) :: text
      select case (way)
      case ('null')
        p => null()
        p = 1 ! null
      case ('wild')
        call c_f_pointer(transfer(2_8**40, c_null_ptr), p)
        p = 2 ! wild
      case ('printing')
        print '(a,i0)', 'half', 7 / zero ! printing
      case ('ill')
        call send(4) ! ill
      case ('bus')
        call send(7) ! bus
        ! LLVM would merge two calls that end alike, and their lines would be lost.
        print *, 'survived'
      case ('runtime')
        text = 'abc'
        read (text, *) zero ! runtime
      case ('allocate')
        deallocate (a) ! allocate
      case ('code')
        error stop 3 ! code
      case ('text')
        error stop 'why' ! text
      case ('quiet')
        error stop 4, quiet=zero == 0
      case ('stop')
        stop 5
      case ('heap')
        allocate (a(10))
        call scribble(a, 100 + zero)
        allocate (p)
        deallocate (a)
        allocate (a(20000))
      case ('deep')
        call descend(zero)
      case ('wide')
        call hoard()
      case ('thread')
        !$omp parallel num_threads(2)
        !$omp masked filter(1)
        call descend(zero)
        !$omp end masked
        !$omp end parallel
      case ('threads')
        p => null()
        !$omp parallel num_threads(4)
        !$omp barrier
        p = 3
        !$omp end parallel
      end select
    end
  end

  recursive subroutine descend(n)
    integer, volatile :: n
    if (n == 0) call descend(n)
    n = 1
  end

  subroutine hoard()
    integer, volatile, dimension(15000) :: a, b, c, d
    a(1) = 1; b(1) = 1; c(1) = 1; d(1) = 1
  end

  subroutine scribble(a, n)
    integer :: a(*), n
    a(:n) = -1
  end
end

subroutine legacy(way)
  use failing
  character(*) :: way
  call outer(way) ! legacy
  zero = 1
end

program p
  character(20) :: way
  call get_command_argument(1, way)
  open (10, file='log')
  write (10, '(a)') 'logged'
  print '(a)', 'pending'
  call legacy(way) ! main
  print *, way
end
