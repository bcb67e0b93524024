! Reductions of every operator, of arrays, by the user's own rules, and scans.
module rules
  implicit none
  type span
    integer :: low, high
  end type
  contains
  type(span) function wider(one, other)
    type(span), intent(in) :: one, other
    wider = span(min(one%low, other%low), max(one%high, other%high))
  end

  subroutine orphaned(bins, n)
    integer :: bins(0:), n, i
    !$omp do reduction(+: bins)
    do i = 1, n
      bins(mod(i, size(bins))) = bins(mod(i, size(bins))) + i
    end do
  end
end

program reductions
  use rules
  implicit none
  integer :: i, product, least, bits(3), bins(8), peaks(3), running, before(10), after(10), pair(2), many(20000)
  integer, allocatable :: table(:, :), highs(:)
  real(8) :: total
  complex :: turn
  logical :: every, some, odd
  type(span) :: range
  !$omp declare reduction(join: span: omp_out = wider(omp_out, omp_in)) initializer(omp_priv = span(1000, -1000))
  !$omp declare reduction(most: integer: omp_out = max(omp_out, omp_in)) initializer(omp_priv = omp_orig)

  product = 2; least = 50; bits = [-1, 0, 0]; total = 0.5d0; turn = 1
  every = .true.; some = .false.; odd = .false.
  !$omp parallel do reduction(*: product, turn) reduction(min: least) reduction(+: total) &
  !$omp reduction(.and.: every) reduction(.or.: some) reduction(.neqv.: odd)
  do i = 1, 9
    product = product * i
    turn = turn * (0, 1)
    least = min(least, (i - 4)**2 + 3)
    total = total + i
    every = every .and. i < 10
    some = some .or. i == 7
    odd = odd .neqv. .true.
  end do
  print '(2(i0, 1x), f0.1, 2(1x, i0), 3(1x, l1))', product, least, total, nint(turn%re), nint(turn%im), every, some, odd

  ! More than four threads combine their copies in a tree.
  allocate (table(2:3, 0:1), source=1)
  !$omp parallel do reduction(+: table) reduction(ieor: bits) num_threads(9)
  do i = 1, 20
    table(2 + mod(i, 2), mod(i / 2, 2)) = table(2 + mod(i, 2), mod(i / 2, 2)) + i
    bits = ieor(bits, [1, i, 2 * i])
  end do
  print '(*(i0, :, 1x))', table, bits

  bins = 1
  !$omp parallel
  call orphaned(bins(::2), 100)
  !$omp end parallel
  print '(*(i0, :, 1x))', bins

  range = span(5, 5)
  peaks = [0, 50, 0]
  highs = [3, 300]
  !$omp parallel do reduction(join: range) reduction(most: peaks, highs)
  do i = 1, 30
    range = wider(range, span(i - 10, i))
    peaks(1 + mod(i, 3)) = max(peaks(1 + mod(i, 3)), i)
    highs = max(highs, i)
  end do
  print '(*(i0, :, 1x))', range, peaks, highs

  running = 100
  !$omp parallel do reduction(inscan, +: running)
  do i = 1, 10
    running = running + i
    !$omp scan inclusive(running)
    after(i) = running
  end do
  !$omp simd reduction(inscan, +: running)
  do i = 1, 10
    before(i) = running
    !$omp scan exclusive(running)
    running = running + 2
  end do
  print '(*(i0, :, 1x))', after, before, running

  ! With many elements, threads that updated the original at once would lose some updates.
  many = 0
  do least = 1, 200
    !$omp parallel do simd reduction(+: many, running)
    do i = 1, 10
      many = many + 1
      running = running + 0
    end do
  end do
  if (any(many /= 2000)) error stop 'do simd'

  pair = 0
  !$omp parallel sections reduction(+: pair)
  pair(1) = pair(1) + 1
  !$omp section
  pair = pair + 10
  !$omp section
  pair(2) = pair(2) + 100
  !$omp end parallel sections
  print '(*(i0, :, 1x))', pair
end
