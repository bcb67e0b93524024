module shapes
  implicit none
  integer :: made = 3
  type node
    integer :: key(0:1)
    type(node), pointer :: next => null()
  end type
  type, extends(node) :: labelled
    real, allocatable :: weights(:)
    character(:), allocatable :: label
  end type
contains
  function weigh(n, window, rows, text, by_value, maybe, rest) result(weight)
    integer, intent(in) :: n, window(2:n), rows(0:, :), rest(2, *)
    character(*), intent(in) :: text
    integer, value :: by_value
    integer, optional :: maybe
    real :: weight, scratch(n)
    character(n) :: initials
    integer, save :: calls = 40
    calls = calls + 1 ! @first
    scratch = 0.5
    initials = text
    weight = 1.5
    call inner() ! @call_inner
  contains
    subroutine inner()
      weight = weight + window(n) ! @in_inner
    end subroutine
  end function

  subroutine generic(object, any_rank, words)
    class(node) :: object
    integer :: any_rank(..)
    character(*) :: words(:)
    select type (object) ! @generic
    type is (node)
      made = 0
    type is (labelled)
      made = size(object%weights) ! @guarded
    end select
  end subroutine
end module

program Inspect
  use tables, only: counter, renamed => hidden, offsets, grid, titles
  use rival, only: extra
  use shapes
  implicit none
  integer :: total, i, block_count, pair(2), second
  integer, target :: matrix(3, 2), plain(-2:2)
  integer, pointer :: every_other(:), chosen, dangling(:)
  integer(8) :: big
  real(8) :: block_values(2)
  complex :: z
  logical :: flag
  character(5) :: fixed, words(2)
  character(:), allocatable :: deferred
  real, allocatable :: never(:)
  real :: outcome
  type(labelled) :: item, blank
  type(node), target :: tail
  common /shared/ block_count, block_values
  equivalence (pair(2), second)

  total = 0 ! @start
  include 'bump.inc'
  do i = 1, 2
    total = total + i
  end do
  matrix = reshape([1, 2, 3, 4, 5, 6], [3, 2])
  plain = [5, 6, 7, 8, 9]
  every_other(4:) => plain(::2)
  chosen => plain(0)
  nullify (dangling)
  big = 2_8**40
  z = (1.5, -2.0)
  flag = .true.
  fixed = 'hello'
  words = ['first', 'other']
  deferred = 'as long as needed'
  allocate (grid(0:1, 2), source=2.5)
  titles = ['one', 'two']
  block_count = 11
  block_values = [0.25d0, 0.75d0]
  pair = [21, 22]
  tail%key = [3, 4]
  item%key = [1, 2]
  item%next => tail
  item%weights = [0.5, 1.5]
  item%label = 'heavy'
  blank%key = 0
  outcome = weigh(4, plain, matrix(::2, :), 'some text', 9, rest=matrix) ! @filled
  call generic(item, matrix, words)
  block
    real :: total
    total = 2.5
    outcome = outcome + 1 ! @in_block
  end block
  associate (column => matrix(:, 2))
    total = total + sum(column) ! @associate
  end associate
  print '(i0, 1x, f0.1)', total + counter + renamed + offsets(0) + extra, outcome
end program
