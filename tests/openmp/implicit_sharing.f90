! Data-sharing that flang's front end gets wrong, and barriers that must stay.
module implicit
  use omp_lib
  implicit none
  type base
    integer :: first = 1
  end type
  type, extends(base) :: extended
    integer :: second = 2
  end type
  type watcher
    integer :: unused = 0
  contains
    final :: watch
  end type
  integer :: is_done = 0, early = 0
contains
  integer function one()
    one = 1
  end

  integer function two()
    two = 2
  end

  subroutine watch(self)
    type(watcher) :: self
    !$omp atomic
    early = early + (1 - is_done)
  end

  subroutine linger
    real(8) :: began
    began = omp_get_wtime()
    do while (omp_get_wtime() - began < 0.02)
    end do
  end

  subroutine static_variables
    integer :: initialised = 0, local, of_host
    local = 0
    !$omp task
    initialised = 2
    local = 2
    !$omp end task
    call inner
    !$omp taskwait
    print '(a, 3(1x, i0))', 'static', initialised, local, of_host
  contains
    subroutine inner
      of_host = 0
      !$omp task
      of_host = 2
      !$omp end task
    end
  end

  integer function by_sum() result(s)
    !$omp declare reduction(f: integer: omp_out = omp_out + omp_in) initializer(omp_priv=0)
    integer :: i
    s = 2
    !$omp parallel do reduction(f: s)
    do i = 1, 4
      s = s + i
    end do
  end

  integer function by_product() result(s)
    !$omp declare reduction(f: integer: omp_out = omp_out * omp_in) initializer(omp_priv=1)
    integer :: i
    s = 2
    !$omp parallel do reduction(f: s)
    do i = 1, 4
      s = s * i
    end do
  end
end

program implicit_sharing
  use implicit
  implicit none
  integer :: i, j, seen, member, list(100), shifted(100)
  integer(16) :: bits, low, high
  character(300) :: line
  class(base), allocatable :: object
  type(watcher) :: watched
  procedure(one), pointer :: chosen
  common /block/ member

  !$omp parallel do lastprivate(/block/)
  do i = 1, 10
    member = i
  end do
  seen = 0
  !$omp parallel firstprivate(/block/) reduction(max: seen)
  seen = member
  !$omp end parallel
  print '(a, 2(1x, i0))', 'common', member, seen

  chosen => one
  !$omp parallel default(private)
  chosen => two
  !$omp end parallel
  !$omp parallel firstprivate(chosen)
  !$omp single
  seen = 0
  block
    integer :: own
    own = 1
    !$omp task shared(own)
    seen = own
    !$omp end task
    !$omp taskwait
    !$omp task untied
    own = nint(real(cmplx(2, kind=8)))
    chosen => two
    !$omp end task
    !$omp taskwait
    print '(a, 2(1x, i0))', 'captured', own, chosen()
  end block
  call static_variables
  !$omp end single
  !$omp end parallel

  list = [(i, i=1, 100)]
  i = 77
  j = 77
  !$omp parallel private(line)
  write (line, '(100i3)') (list(i) + 0, i=1, 100)
  !$omp single
  do j = 1, 3
  end do
  !$omp end single
  j = 5
  !$omp end parallel
  print '(a, 2(1x, i0))', 'indices', i, j
  !$omp tile sizes(3, 2)
  do i = 1, 10
    do j = 9, 1, -4
      list(i) = i
    end do
  end do
  print '(a, 2(1x, i0))', 'tiled', i, j

  allocate (extended :: object)
  seen = 0
  !$omp parallel private(object) reduction(max: seen)
  select type (object)
  type is (extended)
    seen = object%second
  end select
  !$omp end parallel
  print '(a, 1x, i0)', 'polymorphic', seen

  bits = -1; low = huge(low); high = -huge(high)
  !$omp parallel do reduction(iand: bits) reduction(min: low) reduction(max: high)
  do i = 1, 3
    bits = iand(bits, -2_16)
    low = min(low, 2_16**100 + i)
    high = max(high, -2_16**100 - i)
  end do
  print '(a, 5(1x, i0))', 'reductions', bits, low - 2_16**100, high + 2_16**100, by_sum(), by_product()

  !$omp parallel
  !$omp workshare
  shifted = cshift(list, 1) + cshift(list, -1)
  !$omp end workshare
  !$omp workshare
  list = list(100:1:-1)
  !$omp end workshare
  !$omp end parallel
  print '(a, 3(1x, i0))', 'workshare', sum(shifted), shifted(100), count(list == [(i, i=100, 1, -1)])

  !$omp parallel private(watched)
  !$omp single
  call linger
  is_done = 1
  !$omp end single
  !$omp end parallel
  print '(a, 1x, i0)', 'finalised early', early
end
