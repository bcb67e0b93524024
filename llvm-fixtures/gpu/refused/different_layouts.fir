// The kernel would look for the second member where the host has not put it.
// REFUSE: compile
!t = !fir.type<t{a:i32,b:i64}>
gpu.module @device attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<32> : vector<2xi64>>} {
  gpu.func @k(%x: !t) kernel { gpu.return }
}
func.func @host(%n: index, %x: !t) {
  // CHECK: different_layouts.fir:[[@LINE+1]]:{{.*}}the host and the device lay it out differently
  gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : !t)
  return
}
