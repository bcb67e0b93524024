! The shared loop itself runs over assumed-shape arrays.
module kernels
contains
  subroutine blend(y, x, z, weight)
    real, intent(inout) :: y(:)
    real, intent(in) :: x(:), z(:), weight
    integer :: i
    !$omp parallel do
    do i = 1, size(y)
      y(i) = weight * y(i) + x(i) * z(i)
    end do
  end
end

program assumed_shape
  use kernels
  implicit none
  real, allocatable :: x(:), y(:), z(:)
  integer :: i
  x = [(real(mod(i, 7)), i = 1, 60000)]
  z = x + 1
  y = x
  do i = 1, 50000
    call blend(y, x, z, 0.5)
  end do
  print '(f0.1)', sum(real(y, 8))
end
