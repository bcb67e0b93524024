// A launch passes what its kernel takes.
// REFUSE: opt
gpu.module @device {
  gpu.func @k(%x: i32) kernel { gpu.return }
}
func.func @host(%n: index) {
  // CHECK: launch_type.fir:[[@LINE+1]]:{{.*}}it does not fit the type of `k`
  gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
  return
}
