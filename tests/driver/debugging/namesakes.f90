! Many variables that are all called `calls` or `level`.
module other
  integer :: calls = 99
end module

module archive
  implicit none
  integer :: level = 1
  interface
    module subroutine load()
    end subroutine
    module subroutine store()
    end subroutine
    module subroutine pack()
    end subroutine
    module subroutine idle()
    end subroutine
    module subroutine borrow()
    end subroutine
  end interface
contains
  subroutine own()
    print *, level ! @own
  end subroutine
end module

submodule (archive) reading
  integer :: calls = 10, level = 2
  character(:), allocatable :: tags(:)
contains
  module subroutine load()
    tags = ['read']
    print *, calls ! @load
    call helper()
  end subroutine
  subroutine helper()
    print *, calls, level ! @reading_helper
  end subroutine
  module subroutine borrow()
    use other
    print *, calls ! @borrow
  end subroutine
end submodule

submodule (archive) writing
  integer :: calls = 70, bytes = 512
  character(:), allocatable :: tags(:)
contains
  module subroutine store()
    tags = ['write']
    print *, calls ! @store
    call inner()
  contains
    subroutine inner()
      print *, calls + 1 ! @inner
    end subroutine
  end subroutine
  module subroutine idle()
    print *, 'idle' ! @idle
  end subroutine
end submodule

submodule (archive:writing) packing
  real :: calls = 0.5
contains
  module subroutine pack()
    print *, calls ! @pack
  end subroutine
end submodule

program namesakes
  use archive
  implicit none
  integer :: calls
  calls = 3
  call own()
  call load()
  call borrow()
  call store()
  call idle()
  call pack()
  block
    integer, save :: calls = 4
    calls = calls + 10
    print *, calls ! @first_block
  end block
  block
    integer :: calls(2) = [5, 6]
    print *, calls ! @second_block
    block
      use other, only: calls
      print *, calls ! @using_block
    end block
  end block
  print *, calls ! @after_blocks
end program
