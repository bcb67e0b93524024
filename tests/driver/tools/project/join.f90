submodule (paths) joining
contains
  module procedure join
    path = folder // '\' // file
  end procedure
end submodule
