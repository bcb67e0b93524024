! Polymorphic scalars that change between plain types, and types that own memory or have a final subroutine.
module things
  implicit none
  type point
    integer :: x = 1, y = 2
  end type
  type, extends(point) :: labelled
    character(:), allocatable :: label
  end type
  type, extends(point) :: watched
  contains
    final :: finish
  end type
  type, extends(point) :: weighted
    real(8) :: weight
  end type
contains
  subroutine finish(it)
    type(watched), intent(inout) :: it
    print '(a, i0)', 'final ', it%x
  end

  subroutine show(it)
    class(*) :: it
    select type (it)
    type is (integer)
      print '(i0)', it
    type is (character(*))
      print '(3a)', '"', it, '"'
    type is (labelled)
      print '(a)', it%label
    type is (weighted)
      print '(i0, f4.1)', it%y, it%weight
    class is (point)
      print '(i0, 1x, i0)', it%x, it%y
    end select
  end

  subroutine pass_on(it, kept)
    class(*) :: it
    class(*), allocatable :: kept, copy
    allocate (copy, source=it)
    kept = copy
    deallocate (copy)
    call show(kept)
  end
end

use things
implicit none
class(*), allocatable :: kept
class(point), allocatable, target :: p
type(watched) :: w
type(labelled) :: l
integer :: status
l%label = 'label'; w%x = 9
call pass_on(5, kept)
call pass_on(6, kept)
call pass_on('text', kept)
call pass_on('longer text', kept)
call pass_on('', kept)
call pass_on(point(3, 4), kept)
call pass_on(l, kept)
call pass_on(weighted(5, 6, 7d0), kept)
call pass_on(w, kept)
call pass_on(7, kept)
allocate (p, source=weighted(8, 9, 1d0), stat=status)
print '(i0)', status
allocate (p, source=point(), stat=status)
print '(l1)', status /= 0
call show(p)
deallocate (p, stat=status)
print '(i0, 2l2)', status, allocated(p), same_type_as(p, point())
deallocate (p, stat=status)
print '(l1)', status /= 0
end
