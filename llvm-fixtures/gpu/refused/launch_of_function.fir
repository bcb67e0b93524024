// Only a kernel can be launched.
// REFUSE: opt
gpu.module @device {
  gpu.func @f() { gpu.return }
}
func.func @host(%n: index) {
  // CHECK: launch_of_function.fir:[[@LINE+1]]:{{.*}}`f` is not a kernel
  gpu.launch_func @device::@f blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}
