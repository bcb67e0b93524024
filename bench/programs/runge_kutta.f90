! An ODE solver with a short state vector, a procedure argument and small matrices.
module integration
  implicit none
  integer, parameter :: dp = kind(1d0)
  abstract interface
    pure function slope(y)
      import
      real(dp), intent(in) :: y(:)
      real(dp) :: slope(size(y))
    end function
  end interface
contains
  subroutine step(f, y, h)
    procedure(slope) :: f
    real(dp), intent(inout) :: y(:)
    real(dp), intent(in) :: h
    real(dp), dimension(size(y)) :: k1, k2, k3, k4
    k1 = f(y)
    k2 = f(y + h / 2 * k1)
    k3 = f(y + h / 2 * k2)
    k4 = f(y + h * k3)
    y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
  end subroutine

  pure function orbit(y)
    real(dp), intent(in) :: y(:)
    real(dp) :: orbit(size(y))
    orbit(1:2) = y(3:4)
    orbit(3:4) = -y(1:2) / sqrt(sum(y(1:2)**2))**3
  end function
end module

program runge_kutta
  use integration
  implicit none
  real(dp) :: y(4), frame(2, 2), turn(2, 2)
  integer :: i
  y = [1, 0, 0, 1]
  frame = reshape([1, 0, 0, 1], [2, 2])
  turn = reshape([cos(1d-3), sin(1d-3), -sin(1d-3), cos(1d-3)], [2, 2])
  do i = 1, 1000000
    call step(orbit, y, 1d-3)
    frame = matmul(turn, frame)
    if (.not. maxval(abs(matmul(transpose(frame), y(1:2)) - [1, 0])) < 1d-6) error stop 'off the circle'
  end do
  print '(2(f0.4, 1x))', y(1:2)
end program
