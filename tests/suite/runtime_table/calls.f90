! Makes flang declare every function in passes/src/flang/runtime/table.rs.
module calls
  type owner
    integer, allocatable :: data(:)
  end type
  type final_owner
    integer, allocatable :: data(:)
  contains
    final :: finish
  end type
contains
  impure elemental subroutine finish(x)
    type(final_owner), intent(inout) :: x
  end

  subroutine assignments(x, y, any, fixed, strided)
    type(owner) :: x, y
    class(*), allocatable :: any
    character(3), allocatable :: fixed(:)
    real :: strided(:)
    x = y
    any = x
    fixed = [fixed, 'abc']
    call contiguous(strided)
    call by_value([x, y])
  contains
    subroutine by_value(copy)
      type(owner), value :: copy(2)
    end
  end

  impure elemental function made(n) result(new)
    integer, intent(in) :: n
    type(final_owner) :: new
    new%data = [n]
  end

  subroutine derived_types(x, reset)
    class(owner) :: x
    type(final_owner), intent(out) :: reset
    type(owner), allocatable :: several(:)
    type(owner) :: automatic(size(x%data))
    reset = made(1)
    call take_final(made([1, 2]))
    allocate (several(2))
    several(:) = [(x, i = 1, 2)]
    call take(cshift(several, 1), (x), (several))
    select type (x)
    class is (owner)
      print *, 1
    end select
  end

  subroutine allocations(a, b, p, text, text_pointer, any, any_pointer, status)
    type(owner), allocatable :: a(:), b(:)
    type(owner), pointer :: p(:)
    character(:), allocatable :: text
    character(:), pointer :: text_pointer
    class(owner), allocatable :: any
    class(owner), pointer :: any_pointer
    integer :: status
    allocate (a(2), p(2))
    allocate (a, p, source=b)
    allocate (any, mold=any_pointer)
    allocate (character(4) :: text, text_pointer, stat=status)
    deallocate (a, p, any, any_pointer)
    call move_alloc(a, b)
    print *, associated(p, p)
  end

  subroutine lists(a, words, n)
    real :: a(:)
    character(*) :: words(:)
    print *, [a, (real(i), i = 1, n), 1.0]
    forall (i = 1:n) words(i)(1:i) = words(n - i)(1:i)
  end

  subroutine descriptors(any_rank, matrix)
    real :: any_rank(..), matrix(:, :)
    print *, size(any_rank), is_contiguous(any_rank)
    select rank (any_rank)
    rank (*)
      print *, 1
    end select
  end

  subroutine intrinsics(a, d, text, n, w, z)
    real :: a(:)
    real(8) :: d(:)
    character(*) :: text
    complex :: w
    complex(8) :: z
    print *, transfer(a, text), transfer(a, n, 2), trim(text), adjustl(text), adjustr(text)
    print *, repeat(text, n), index(text, text), scan(text, text), verify(text, text)
    print *, spread(a, 1, n), findloc(a, 1.0), findloc(a, 1.0, 1), norm2(a), norm2(d)
    print *, pack(a, a > 0), w / w, z / z
    call random_number(a)
    write (n) a
    read (n, iostat=n) a
  end
end
