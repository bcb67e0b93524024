! Edge cases of the intrinsics and copies that are expanded inline: empty, non-contiguous, around
! the size of a word, and around the size of a temporary's slot.
module probes
  implicit none
  integer(8) :: digest = 0
contains
  subroutine mix(n)
    integer, intent(in) :: n
    digest = mod(digest * 31 + n + 2_8**31, 1000000007_8)
  end subroutine

  subroutine mix_text(text)
    character(*), intent(in) :: text
    integer :: i
    call mix(len(text))
    do i = 1, len(text)
      call mix(ichar(text(i:i)))
    end do
  end subroutine

  subroutine report(title)
    character(*), intent(in) :: title
    print '(a, 1x, i0)', title, digest
    digest = 0
  end subroutine

  subroutine search(a, b)
    character(*), intent(in) :: a, b
    call mix(index(a, b))
    call mix(index(a, b, back=.true.))
    call mix(scan(a, b) + 100 * verify(a, b))
    call mix(merge(1, 0, a == b) + merge(2, 0, a < b) + merge(4, 0, lgt(a, b)))
  end subroutine

  subroutine tidy(a)
    character(*), intent(in) :: a
    call mix(len_trim(a))
    call mix_text(trim(a))
    call mix_text(adjustl(a))
    call mix_text(adjustr(a))
    call mix_text(repeat(a, mod(len(a) + 2, 4)))
    call mix(scan(a, 'b' // char(200)) + 100 * scan(a, 'a ', back=.true.) + 10000 * scan(a, ''))
    call mix(verify(a, ' a') + 100 * verify(a, ' ' // char(200), back=.true.))
    call mix(merge(1, 0, a == '') + merge(2, 0, a > 'aaaaaaaab'))
  end subroutine

  subroutine double(n, x)
    integer, intent(in) :: n
    integer, intent(inout) :: x(n)
    x = 2 * x + 1
  end subroutine

  subroutine arrays(a, x)
    integer, intent(inout) :: a(:, :)
    real(8), intent(in) :: x(:)
    integer :: i
    call double(size(a), a)
    if (size(a) > 0) call double(size(a, 2), a(1, :))
    associate (all => [pack(a, mod(a, 3) == 0), spread(a, 2, 2), spread(size(a), 1, size(x) - 2), &
                       transfer(a, [0]), int(transfer(x, [0_2])), transfer(x, 0, 2 * size(x)), &
                       findloc(x, 3d0), findloc(nint(x) / 2, 1, 1, back=.true.), &
                       transfer(norm2(x), [0]), transfer(norm2(real(a)), 0)])
      do i = 1, size(all)
        call mix(all(i))
      end do
    end associate
  end subroutine

  subroutine blend(total, left, right, scale)
    real, intent(inout) :: total(:)
    real, pointer, intent(in) :: left(:)
    real, intent(in) :: right(0:)
    real, intent(in), optional :: scale(:)
    integer :: i
    do i = 1, size(total)
      total(i) = total(i) + left(i) - right(i - 1)
      if (present(scale)) total(i) = total(i) * scale(i)
    end do
  end subroutine

  subroutine divide(x, y)
    complex(8), intent(in) :: x, y
    integer :: i, bits(6)
    bits = [transfer(x / y, [0]), transfer(cmplx(x) / cmplx(y), [0])]
    if (any(isnan([real(x / y), aimag(x / y)]))) bits(:4) = 1
    if (any(isnan([real(cmplx(x) / cmplx(y)), aimag(cmplx(x) / cmplx(y))]))) bits(5:) = 1
    do i = 1, 6
      call mix(bits(i))
    end do
  end subroutine

  subroutine round(x)
    real(8), intent(in) :: x
    integer :: i, bits(6)
    bits = [transfer(anint(x), [0]), transfer(aint(x), [0]), transfer(anint(real(x)), 0), transfer(aint(real(x)), 0)]
    do i = 1, 6
      call mix(bits(i))
    end do
    if (abs(x) < 1d18) call mix(int(mod(nint(x, 8) + floor(x, 8) + 3 * ceiling(x, 8), 1000_8)))
    if (abs(x) < 1d6) call mix(nint(real(x)) + 7 * floor(real(x)) + 49 * ceiling(real(x)))
  end subroutine
end module

program inline_intrinsics
  use probes
  implicit none
  character(*), parameter :: source = '          aaaaaaaaab a' // char(200) // 'aab' // achar(9) // '           '
  real(8), parameter :: parts(*) = [0d0, -0d0, 1d0, -3.7d0, 1d-30, 7d30, 3d-99, -1d101, 1d-200, 1d-310, 1d300, huge(1d0)]
  character(1100) :: long
  integer :: grid(20, 20), i, j, k, l
  real(8) :: x(12)
  real, target :: u(60), v(60), w(60)
  real, pointer :: p(:)
  do i = 1, len(source)
    do j = i - 1, len(source)
      call tidy(source(i:j))
      do k = 9, 24, 5
        do l = k - 1, len(source), 3
          call search(source(i:j), source(k:l))
        end do
      end do
    end do
  end do
  long = repeat('x', 1030)
  do i = 1020, 1034
    call tidy(long(:i))
  end do
  call report('strings')
  call mix_text(transfer([97_1, 98_1, 99_1], 'xy') // transfer('abcdefg', source(:command_argument_count() + 3)))
  grid = reshape([(i, i = 1, 400)], [20, 20])
  x = [3d0, 0d0, -7.1d0, 3d0, 1d-9, 2.5d0, 1d3, -1d3, 0.3d0, 2d0, 5d0, 3d0]
  call arrays(grid, x)
  call arrays(grid(3:17:2, 20:1:-3), x(12:1:-2))
  call arrays(grid(:, 4:5), x(2:2))
  call arrays(grid(5:4, :), x(:0))
  call mix(sum(grid))
  call report('arrays')
  u = [(i, i = 1, 60)]
  v = u(60:1:-1)
  w = 1
  do k = -2, 2
    if (k == 0) cycle
    p => v(30:30 + 14 * k:k)
    call blend(w(:15), p, u)
    call blend(w(30:30 + 14 * k:k), p, u(::2), v / 32)
    call blend(w(:0), p, u(:0))
  end do
  call mix(nint(sum(w)))
  call report('strides')
  do i = 1, size(parts)
    do j = 1, size(parts)
      do k = 1, size(parts)
        do l = 1, size(parts)
          call divide(cmplx(parts(i), parts(j) / 3, 8), cmplx(parts(k) / 7, parts(l), 8))
        end do
      end do
    end do
  end do
  call report('quotients')
  do i = 1, size(parts)
    call round(parts(i))
  end do
  do i = -2, 65
    do j = -4, 4
      call round(nearest(2d0**i + j / 2d0, -1d0))
      call round(2d0**i + j / 2d0)
      call round(-2d0**i + j / 2d0)
    end do
  end do
  call report('roundings')
end program
