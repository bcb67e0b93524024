// The driver would fail to load this module.
// REFUSE: compile
gpu.module @device {
  func.func private @elsewhere()
  gpu.func @k() kernel {
    // CHECK: undefined_function.fir:[[@LINE+1]]:{{.*}}device code uses `elsewhere`, which this file does not define
    fir.call @elsewhere() : () -> ()
    gpu.return
  }
}
