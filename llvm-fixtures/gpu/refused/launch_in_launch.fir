// REFUSE: opt --passes gpu-kernels
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch blocks(%a, %b, %c) in (%g = %n, %h = %n, %i = %n) threads(%x, %y, %z) in (%u = %n, %v = %n, %w = %n) {
      // CHECK: :[[@LINE+1]]:7: error: device code cannot launch a kernel
      gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
      gpu.terminator
    }
    return
  }
}
