// A launch has nowhere to put a result.
// REFUSE: opt
gpu.module @device {
  // CHECK: kernel_result.fir:[[@LINE+1]]:{{.*}}is a kernel, so it cannot return a value
  gpu.func @k(%x: i32) -> i32 kernel {
    gpu.return %x : i32
  }
}
