module paths
  implicit none
  interface
    module function join(folder, file) result(path)
      character(*), intent(in) :: folder, file
      character(:), allocatable :: path
    end function
  end interface
  integer, parameter :: version = VERSION_NUMBER
end module
