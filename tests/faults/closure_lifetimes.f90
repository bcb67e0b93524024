! Closures last as long as their host's invocation and no longer, in loops, in deep recursion and on
! many threads. No memory is ever both writable and executable.
! flags: -Wl,-z,noexecstack -pthread
module hosts
  use iso_c_binding
  implicit none
  abstract interface
    integer(c_int) function getter() bind(c)
      import
    end function
    subroutine job(number) bind(c)
      import
      integer(c_int), value :: number
    end subroutine
  end interface
  interface
    integer(c_int) function call_from_c(get) bind(c)
      import
      procedure(getter) :: get
    end function
    subroutine on_threads(work) bind(c)
      import
      procedure(job) :: work
    end subroutine
    integer(c_long) function executable_bytes() bind(c)
      import
    end function
    integer(c_int) function writable_code_mappings() bind(c)
      import
    end function
    subroutine forbid_mprotect() bind(c)
    end subroutine
  end interface
  type :: holder
    procedure(getter), pointer, nopass :: get => null()
  end type
contains
  ! Gives 1 + 2 + ... + depth, with that many closures alive at once.
  recursive integer function nested(depth) result(total)
    integer, value :: depth
    procedure(getter), pointer :: kept
    total = 0
    if (depth == 0) return
    kept => own
    total = nested(depth - 1)
    total = total + call_from_c(kept)
  contains
    integer(c_int) function own() bind(c)
      own = depth
    end function
  end function

  ! The host itself names neither closure, and it has a second entry and an early return.
  integer function through_siblings(k)
    integer, intent(in) :: k
    integer :: by_entry, offset, i
    type(holder) :: held(2)
    offset = 0
    goto 10
  entry by_entry(k)
    offset = 100
10  do i = 1, 3
      call aim(held(1))
    end do
    through_siblings = held(1)%get()
    if (k < 0) return
    if (.not. associated(held(1)%get, held(2)%get)) error stop 'two addresses'
  contains
    subroutine aim(at)
      type(holder) :: at
      at%get => itself
    end subroutine
    recursive integer(c_int) function itself() bind(c) result(value)
      held(2)%get => itself
      value = k + offset
    end function
  end function

  subroutine each_thread(number) bind(c)
    integer(c_int), value :: number
    integer :: i
    do i = 1, 300
      if (nested(40 + number) /= (40 + number) * (41 + number) / 2) error stop 'nested'
      if (through_siblings(number + i) /= number + i) error stop 'siblings'
    end do
  end subroutine

  ! The threads race to make the closure of one invocation.
  logical function shared_host(k)
    integer, value :: k
    type(holder) :: seen(8)
    integer :: i
    call on_threads(look)
    shared_host = all([(associated(seen(i)%get, seen(1)%get), i = 1, 8)]) .and. seen(8)%get() == k
  contains
    subroutine look(number) bind(c)
      integer(c_int), value :: number
      seen(number)%get => get
    end subroutine
    integer(c_int) function get() bind(c)
      get = k
    end function
  end function

  ! Runs the loop while more closures of each procedure are alive than there are fixed closures.
  recursive logical function is_steady(depth) result(steady)
    integer, value :: depth
    integer(c_long) :: before
    integer :: i
    steady = call_from_c(own) == depth
    if (depth > 0) then
      steady = is_steady(depth - 1) .and. steady
    else
      before = executable_bytes()
      do i = 1, 20000
        if (nested(10) /= 55 .or. through_siblings(-i) /= -i) error stop 'loop'
      end do
      steady = executable_bytes() == before
    end if
  contains
    integer(c_int) function own() bind(c)
      own = depth
    end function
  end function
end module

program closure_lifetimes
  use hosts
  implicit none
  integer(c_long) :: at_start
  integer :: i
  at_start = executable_bytes()
  print '(3(i0, 1x), l1)', nested(4), through_siblings(5), by_entry(6), executable_bytes() == at_start
  print '(l1)', is_steady(10)
  call on_threads(each_thread)
  print '(l1)', all([(shared_host(i), i = 1, 20)])
  print '(i0)', nested(5000)
  call forbid_mprotect()
  print '(i0)', nested(20000)
  print '(i0)', writable_code_mappings()
end program
