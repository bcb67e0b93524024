! From -O1, `relax` is inlined and the main program keeps no descriptor in memory.
module solver
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: omega = 0.25_dp, tol = 1d-6
  type :: grid_t
    integer :: n
    character(:), allocatable :: name
    real(dp), allocatable :: u(:,:)
  contains
    procedure :: relax
  end type
contains
  subroutine relax(self, w, err)
    class(grid_t), intent(inout) :: self
    real(dp), intent(in) :: w(:)
    real(dp), intent(out) :: err
    integer :: i, j
    real(dp) :: t
    err = 0
    do j = 1, self%n
      do i = 1, self%n
        t = omega*(self%u(i-1,j)+self%u(i+1,j)+self%u(i,j-1)+self%u(i,j+1))*w(i) ! @inner
        err = max(err, abs(t-self%u(i,j)))
        self%u(i,j) = t
      end do
    end do
  end subroutine
end module
program heat
  use solver
  implicit none
  type(grid_t) :: g
  real(dp), allocatable :: w(:)
  real(dp) :: err
  complex(dp) :: z
  logical :: done
  integer :: it
  g%n = 200; g%name = 'plate'; z = (1,2); done = .false.
  allocate(g%u(0:201,0:201), w(200)); g%u = 0; g%u(0,:) = 1; w = 1
  do it = 1, 10
    call g%relax(w, err)
    if (err < tol) exit
  end do
  print *, it, err, z, done
end
