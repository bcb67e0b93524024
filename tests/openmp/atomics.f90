! Atomic accesses to every type. flang updates only the real part of a complex(8), and aborts on a real(10).
program atomics
  implicit none
  integer, parameter :: n = 6000
  integer(1) :: tiny
  integer(2) :: short
  integer :: i, count, ticket, highest, bits, swapped, old, tickets(n), flag, payload, seen
  integer(8) :: long, taken
  integer(16) :: widest
  real :: single
  real(8) :: double
  real(10) :: extended
  real(16) :: quad
  complex :: pair
  complex(8) :: wide_pair, copy
  logical :: parity

  tiny = 0; short = 0; count = 0; ticket = 0; highest = 0; bits = 0; swapped = 0; long = 0; widest = 0
  single = 0; double = 0; extended = 0; quad = 0; pair = 0; wide_pair = 0; parity = .true.
  tickets = 0; taken = 0
  !$omp parallel do private(old) reduction(+: taken)
  do i = 1, n
    !$omp atomic
    tiny = ieor(tiny, int(mod(i, 7), 1))
    !$omp atomic
    short = short - 1_2
    !$omp atomic
    count = 1 - count
    !$omp atomic
    highest = max(highest, i)
    !$omp atomic seq_cst
    bits = ior(bits, i)
    !$omp atomic
    long = long + i
    !$omp atomic
    widest = widest + 2_16**100
    !$omp atomic
    single = single + 0.5
    !$omp atomic
    double = double + i
    !$omp atomic
    extended = extended + i
    !$omp atomic
    quad = quad + i
    !$omp atomic
    pair = pair + (1, -1)
    !$omp atomic
    wide_pair = wide_pair + (1d0, 2d0)
    !$omp atomic
    parity = parity .neqv. .true.
    !$omp atomic capture
    ticket = ticket + 1
    old = ticket
    !$omp end atomic
    tickets(old) = tickets(old) + 1
    !$omp atomic capture
    old = swapped
    swapped = i
    !$omp end atomic
    taken = taken + old
  end do
  !$omp atomic read
  copy = wide_pair
  print '(*(i0, :, 1x))', tiny, short, count, highest, bits, long, widest / 2_16**100
  print '(*(i0, :, 1x))', nint(single), nint(double), nint(extended), nint(quad)
  print '(4(i0, 1x), l1)', nint(pair%re), nint(pair%im), nint(copy%re), nint(copy%im), parity
  print '(l1, 1x, i0)', all(tickets == 1), taken + swapped

  flag = 0
  payload = 0
  call hand_over(flag, payload, seen)
  print '(i0)', seen
contains
  ! The dummies do not alias, yet another thread changes them.
  subroutine hand_over(flag, payload, seen)
    integer :: flag, payload, seen, is_set
    !$omp parallel sections num_threads(2) private(is_set)
    payload = 42
    !$omp atomic write release
    flag = 1
    !$omp section
    do
      !$omp atomic read acquire
      is_set = flag
      if (is_set == 1) exit
    end do
    seen = payload
    !$omp end parallel sections
  end
end
