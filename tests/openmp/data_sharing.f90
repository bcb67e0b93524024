! Each kind of variable in each data-sharing clause.
module sharing
  use omp_lib
  implicit none
  type cell
    integer :: tag = 7
    real, allocatable :: values(:)
  end type
  type counted
    integer :: id = 0
  contains
    final :: count_end
  end type
  integer :: ended = 0
  integer :: own = 3
  real, allocatable :: scratch(:)
  !$omp threadprivate(own, scratch)
contains
  subroutine count_end(self)
    type(counted), intent(inout) :: self
    !$omp atomic
    ended = ended + self%id
  end

  subroutine shapes(n, explicit, assumed, text, words, maybe)
    integer :: n, explicit(-1:n), assumed(2:, :), wrong
    character(*) :: text, words(:)
    integer, optional :: maybe
    real :: automatic(n, 3), large(300000)
    wrong = 0
    large = 1
    !$omp parallel firstprivate(explicit, assumed, text, words, maybe, large) private(automatic) reduction(+: wrong)
    automatic = omp_get_thread_num()
    if (lbound(explicit, 1) /= -1 .or. any(lbound(assumed) /= [2, 1])) wrong = wrong + 1
    if (sum(explicit) /= 15 .or. sum(assumed) /= 12 .or. sum(large) /= 300000) wrong = wrong + 10
    if (text /= 'abc' .or. words(2) /= 'yz' .or. present(maybe)) wrong = wrong + 100
    explicit = 0
    assumed = 0
    large = 0
    text = 'q'
    words = 'q'
    !$omp barrier
    if (any(automatic /= omp_get_thread_num())) wrong = wrong + 1000
    !$omp end parallel
    print '(a, 3(1x, i0), 3(1x, a))', 'shapes', wrong, sum(explicit), sum(assumed), text, words
  end

  subroutine absent_arguments(scalar, array, text)
    integer, optional :: scalar, array(:)
    character(*), optional :: text
    logical :: seen
    seen = .false.
    !$omp parallel reduction(.or.: seen)
    seen = present(scalar) .or. present(array) .or. present(text)
    !$omp end parallel
    print '(a, 1x, l1)', 'present', seen
  end

  subroutine any_rank(array, object)
    integer :: array(..), found
    class(*) :: object
    found = 0
    !$omp parallel reduction(max: found)
    select type (object)
    type is (integer)
      found = 100 * rank(array) + size(array) + object
    end select
    !$omp end parallel
    print '(a, 1x, i0)', 'any rank', found
  end

  subroutine bump
    own = own + 1
  end
end

program data_sharing
  use sharing
  implicit none
  integer :: explicit(5), grid(4, 3), wrong, first, second
  integer, allocatable :: list(:), none(:), one
  integer, target :: pointed(3)
  integer, pointer :: view(:)
  character(3) :: text
  character(2) :: words(2)
  type(cell) :: item, items(2)
  common /block/ first, second
  !$omp threadprivate(/block/)

  explicit = [1, 2, 3, 4, 5]
  grid = 2
  text = 'abc'
  words = ['wx', 'yz']
  call shapes(3, explicit, grid(::2, :), text, words)
  call absent_arguments()
  call absent_arguments(array=explicit)
  call any_rank(grid, 1000)

  allocate (list(-2:2), source=4)
  one = 9
  item%values = [1., 2.]
  items(2)%values = [5.]
  pointed = [1, 2, 3]
  view => pointed(2:)
  wrong = 0
  !$omp parallel firstprivate(list, one, item, items, view) private(none) reduction(+: wrong)
  if (lbound(list, 1) /= -2 .or. sum(list) /= 20 .or. one /= 9 .or. allocated(none)) wrong = wrong + 1
  if (sum(item%values) /= 3 .or. allocated(items(1)%values) .or. any(view /= [2, 3])) wrong = wrong + 10
  none = [1, 2]
  deallocate (list)
  item%values = 0
  items(2)%values = 0
  view => null()
  !$omp end parallel
  print '(a, 4(1x, i0), 2(1x, l1))', 'deep', wrong, sum(list), int(sum(item%values)), int(items(2)%values), &
    allocated(none), associated(view)

  call last_values
  call finalisation

  own = 20
  first = 1
  second = 2
  scratch = [1., 2., 3.]
  wrong = 0
  !$omp parallel copyin(own, /block/, scratch) reduction(+: wrong)
  if (own /= 20 .or. first + second /= 3 .or. sum(scratch) /= 6) wrong = wrong + 1
  own = 100 * omp_get_thread_num()
  !$omp single
  first = 55
  scratch = 4
  !$omp end single copyprivate(/block/, scratch)
  !$omp end parallel
  !$omp parallel reduction(+: wrong)
  call bump
  if (own /= 100 * omp_get_thread_num() + 1 .or. first /= 55 .or. sum(scratch) /= 12) wrong = wrong + 10
  !$omp end parallel
  print '(a, 2(1x, i0))', 'threadprivate', wrong, own
  call allocators
contains
  subroutine last_values
    integer, allocatable :: kept(:)
    type(cell) :: record
    integer :: at, both
    allocate (kept(3))
    both = 5
    !$omp parallel do lastprivate(kept, record, both) firstprivate(both) schedule(static, 1) num_threads(4)
    do at = 1, 4
      kept = at
      record%values = [real(at)]
      both = both + at
    end do
    print '(a, 3(1x, i0))', 'last', sum(kept), int(record%values), both
    !$omp parallel sections lastprivate(kept, record)
    kept = 1
    !$omp section
    kept = 2
    record%values = [8., 9.]
    !$omp end parallel sections
    print '(a, 2(1x, i0))', 'sections', sum(kept), int(sum(record%values))
  end

  subroutine finalisation
    type(counted), save :: object
    !$omp parallel private(object) num_threads(3)
    object%id = 1
    !$omp end parallel
    print '(a, 1x, i0)', 'finalised', ended
  end

  subroutine allocators
    integer(omp_allocator_handle_kind) :: aligned
    integer :: number, numbers(5), misplaced
    ! libomp 19 has another number for `omp_default_mem_space` than flang 22 has.
    aligned = omp_init_allocator(0_omp_memspace_handle_kind, 1, [omp_alloctrait(omp_atk_alignment, 256)])
    numbers = 2
    misplaced = 0
    !$omp parallel private(number) firstprivate(numbers) allocate(aligned: number, numbers) reduction(+: misplaced)
    number = sum(numbers)
    if (mod(loc(number), 256_8) /= 0 .or. mod(loc(numbers), 256_8) /= 0 .or. number /= 10) misplaced = 1
    !$omp end parallel
    call omp_destroy_allocator(aligned)
    print '(a, 1x, i0)', 'allocate', misplaced
  end
end
