! The inputs and the output of the programs in several files. flang builds this at -O0 and never with
! -flto, so no optimiser knows these values.
module support
  private :: digest, state, draw, mix
  integer, parameter, private :: m = 48
  integer(8) :: digest, state
  integer :: pool(200)
  ! How many elements of the arrays below a kernel works on. Each array comes in both kinds.
  integer :: length
  ! The results
  real(4) :: y4(m); real(8) :: y8(m); complex(4) :: w4(m); complex(8) :: w8(m)
  ! Quarters, from -16 to 16
  real(4) :: small4(m); real(8) :: small8(m)
  ! Up to 2**104, up to 2**30, and up to 2**62
  real(4) :: large4(m), below_2g4(m), below_4e4(m); real(8) :: large8(m), below_2g8(m), below_4e8(m)
  ! Powers of two, and zeros
  real(4) :: power4(m); real(8) :: power8(m)
  ! Quiet and signalling NaNs, infinities and ones
  real(4) :: strange4(m); real(8) :: strange8(m)
  ! Each column is zero or has an exact length
  real(4) :: sides4(3, m); real(8) :: sides8(3, m)
  ! Each quotient of these is exact
  complex(4) :: dividend4(m), divisor4(m); complex(8) :: dividend8(m), divisor8(m)
contains
  integer function draw(bound)
    integer, intent(in) :: bound
    state = mod(state * 48271, 2147483647_8)
    draw = int(mod(state / 7, int(bound, 8)))
  end function

  subroutine start(seed)
    integer, intent(in) :: seed
    complex(8), parameter :: directions(6) = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1)]
    real(8), parameter :: triangles(3, 0:3) = reshape([0, 0, 0, 0, 0, 0, 0, 2, 0, 4, 0, -3], [3, 4])
    integer(4), parameter :: bits4(0:3) = [int(z'7FA00000'), int(z'7FC00000'), int(z'7F800000'), int(z'3F800000')]
    integer(8), parameter :: bits8(0:3) = shiftl([int(z'7FF4', 8), int(z'7FF8', 8), int(z'7FF0', 8), int(z'3FF0', 8)], 48)
    integer :: i
    state = 1 + mod(seed * 7919_8, 2147483646_8)
    digest = 0
    do i = 1, size(pool)
      pool(i) = draw(997)
    end do
    length = 3 + draw(m - 2)
    do i = 1, m
      small8(i) = (draw(129) - 64) / 4d0
      large8(i) = up_to(104)
      below_2g8(i) = up_to(30)
      below_4e8(i) = up_to(62)
      power8(i) = scale(1d0, draw(5) - 2)
      if (draw(8) == 0) power8(i) = 0
      strange4(i) = transfer(bits4(draw(4)), 1.0)
      strange8(i) = transfer(bits8(draw(4)), 1d0)
      sides8(:, i) = cshift(triangles(:, draw(4)), mod(i, 3))
      dividend8(i)%re = draw(17) - 8
      dividend8(i)%im = draw(17) - 8
      divisor8(i) = directions(1 + draw(6)) * 2d0**(mod(i, 5) - 2)
    end do
    small4 = small8; large4 = large8; below_2g4 = below_2g8; below_4e4 = below_4e8; power4 = power8
    sides4 = sides8; dividend4 = dividend8; divisor4 = divisor8
    y4 = 1; y8 = 1; w4 = 1; w8 = 1
  contains
    real(8) function up_to(bits)
      integer, intent(in) :: bits
      up_to = draw(2**21) - 2**20
      up_to = scale(up_to, draw(bits - 17) - 2)
    end function
  end subroutine

  subroutine mix(number)
    integer(8), intent(in) :: number
    digest = mod(digest * 1009 + modulo(number, 1000000007_8), 1000000007_8)
  end subroutine

  subroutine fill_tables(extent, stride, n, next, scattered)
    integer :: extent, stride, next(extent), scattered(extent)
    n = extent
    next = [(1 + mod(i, n), i = 1, n)]
    scattered = [(1 + mod(i * stride, n), i = 1, n)]
  end subroutine

  ! These take no descriptors, which would make the programs slow to compile.
  subroutine fill_integer(x, n)
    integer :: x(n)
    x = [(draw(997), i = 1, n)]
  end subroutine

  subroutine note_integer(x, n)
    integer :: x(n)
    call note_any(x)
  end subroutine

  subroutine fill_integer8(x, n)
    integer(8) :: x(n)
    x = [(draw(997), i = 1, n)]
  end subroutine

  subroutine note_integer8(x, n)
    integer(8) :: x(n)
    call note_any(x)
  end subroutine

  subroutine fill_real(x, n)
    real :: x(n)
    x = [(draw(997), i = 1, n)]
  end subroutine

  subroutine note_real(x, n)
    real :: x(n)
    call note_any(x)
  end subroutine

  subroutine fill_real8(x, n)
    real(8) :: x(n)
    x = [(draw(997), i = 1, n)]
  end subroutine

  subroutine note_real8(x, n)
    real(8) :: x(n)
    call note_any(x)
  end subroutine

  subroutine note_scalar(n)
    call note_any(n)
  end subroutine

  impure elemental subroutine note_any(x)
    class(*), intent(in) :: x
    select type (x)
    type is (integer(2)); call mix(int(x, 8))
    type is (integer(4)); call mix(int(x, 8))
    type is (integer(8)); call mix(x)
    type is (real(4)); call note_number(real(x, 8))
    type is (real(8)); call note_number(x)
    type is (logical(1)); call mix(merge(1_8, 0_8, x))
    type is (character(*)); call mix(int(ichar(x(1:1)) + len_trim(x), 8))
    class default; error stop 'a type that no program has'
    end select
  end subroutine

  ! The sign of a zero and the bits of a NaN are the processor's choice.
  subroutine note_number(x)
    real(8), intent(in) :: x
    call mix(merge(0_8, merge(1_8, transfer(x, 0_8), x /= x), x == 0))
  end subroutine

  subroutine note_status(status)
    integer, intent(in) :: status
    call mix(merge(0_8, 1_8, status == 0))
  end subroutine

  ! Stands in for ieee_is_nan where flang compiles it, since flang's signals on a signalling NaN.
  elemental logical function has_nan_bits(x)
    class(*), intent(in) :: x
    select type (x)
    type is (real(4)); has_nan_bits = transfer(x, 0_4) > int(z'7F800000')
    type is (real(8)); has_nan_bits = transfer(x, 0_8) > int(z'7FF0000000000000', 8)
    end select
  end function

  ! A Fortran procedure that uses the IEEE modules cannot see its caller's flags, so these call C.
  subroutine clear_flags
    interface
      integer function feclearexcept(flags) bind(c)
        integer, value :: flags
      end function
    end interface
    if (feclearexcept(-1) /= 0) error stop 'cannot clear the flags'
  end subroutine

  ! Overflow, division by zero and invalid, as x86 numbers them.
  function flags()
    logical :: flags(3)
    interface
      integer function fetestexcept(flags) bind(c)
        integer, value :: flags
      end function
    end interface
    flags = iand(fetestexcept(13), [8, 4, 1]) /= 0
  end function

  subroutine print_values
    print '(a, i0)', 'values ', digest
    flush (6)
  end subroutine

  subroutine print_floats(operations, raised)
    character(*), intent(in) :: operations
    logical, intent(in) :: raised(3)
    digest = 0
    call note_any([y4, w4%re, w4%im])
    call note_any([y8, w8%re, w8%im])
    print '(a, " flags ", 3l1, " results ", i0)', operations, raised, digest
  end subroutine
end module
