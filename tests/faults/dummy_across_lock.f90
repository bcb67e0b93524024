! Another thread may change a dummy while a lock is released, even in a helper or a finaliser.
module counting
  implicit none
  interface
    subroutine omp_set_lock() bind(c)
    end subroutine
    subroutine omp_unset_lock() bind(c)
    end subroutine
  end interface
  type :: guard
    integer :: unused = 0
  contains
    final :: let_go
  end type
contains
  subroutine directly(total, n)
    integer, intent(inout) :: total
    integer, intent(in) :: n
    integer :: i
    do i = 1, n
      call omp_set_lock()
      total = total + 1
      call omp_unset_lock()
    end do
  end subroutine

  subroutine pause_here()
    call omp_unset_lock()
    call omp_set_lock()
  end subroutine

  subroutine in_helper(totals, n)
    integer, intent(in) :: n
    integer, intent(inout) :: totals(2)
    integer :: i
    do i = 1, n
      totals(1) = totals(1) + 1
      call pause_here()
    end do
  end subroutine

  subroutine let_go(self)
    type(guard), intent(inout) :: self
    call pause_here()
  end subroutine

  subroutine in_finaliser(total, n)
    integer, intent(inout) :: total
    integer, intent(in) :: n
    integer :: i
    do i = 1, n
      block
        type(guard) :: held
        total = total + 1
      end block
    end do
  end subroutine
end module

program dummy_across_lock
  use counting
  implicit none
  integer, volatile :: n = 10
  integer :: totals(2)
  common /tally/ totals
  bind(c) :: /tally/
  totals = 0
  call directly(totals(1), n)
  call omp_set_lock()
  print '(i0)', totals(1)
  call in_helper(totals, n)
  print '(i0)', totals(1)
  call in_finaliser(totals(1), n)
  print '(i0)', totals(1)
end program
