// The host has a function of this name too, which must not be taken for it.
// REFUSE: opt
gpu.module @device {
  func.func @f() { return }
}
func.func @f() { return }
func.func @host() {
  // CHECK: call_into_module.fir:[[@LINE+1]]:{{.*}}host code cannot call the device function `f`
  fir.call @device::@f() : () -> ()
  return
}
