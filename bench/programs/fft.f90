! Fourier transforms: a recursive one on strided sections, and an iterative one in place.
module fourier
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  recursive subroutine by_halves(x, roots)
    complex(dp), intent(inout) :: x(:)
    complex(dp), intent(in) :: roots(:)
    complex(dp), allocatable :: even(:), odd(:)
    integer :: half
    half = size(x) / 2
    if (half == 0) return
    even = x(1::2)
    odd = x(2::2)
    call by_halves(even, roots(1::2))
    call by_halves(odd, roots(1::2))
    x(:half) = even + roots(:half) * odd
    x(half + 1:) = even - roots(:half) * odd
  end subroutine

  subroutine in_place(x, roots)
    complex(dp), intent(inout) :: x(0:)
    complex(dp), intent(in) :: roots(0:)
    complex(dp) :: t
    integer :: n, i, j, k, span
    n = size(x)
    j = 0
    do i = 0, n - 2
      if (i < j) then
        t = x(i)
        x(i) = x(j)
        x(j) = t
      end if
      k = n / 2
      do while (k <= j)
        j = j - k
        k = k / 2
      end do
      j = j + k
    end do
    span = 1
    do while (span < n)
      do i = 0, n - 1, 2 * span
        do k = 0, span - 1
          t = roots(k * (n / (2 * span))) * x(i + k + span)
          x(i + k + span) = x(i + k) - t
          x(i + k) = x(i + k) + t
        end do
      end do
      span = 2 * span
    end do
  end subroutine
end module

program fft
  use fourier
  implicit none
  integer, parameter :: n = 4096
  complex(dp) :: signal(n), x(n), roots(n / 2)
  integer :: i, round
  roots = [(exp(cmplx(0, -8 * atan(1.0_dp) * i / n, dp)), i = 0, n / 2 - 1)]
  signal = [(cmplx(mod(i * i, 17), mod(i, 5), dp), i = 1, n)]
  do round = 1, 400
    x = signal
    call by_halves(x, roots)
    x = conjg(x)
    call in_place(x, roots)
    x = conjg(x) / n
    if (.not. sum(abs(x%re - signal%re) + abs(x%im - signal%im)) < 1d-8) error stop 'no round trip'
  end do
  print '(i0)', nint(sum(x%re))
end program
