// An attributes(device) procedure does not exist on the host.
// REFUSE: opt
func.func private @f() attributes {cuf.proc_attr = #cuf.cuda_proc<device>}
func.func @host() {
  // CHECK: call_of_device_procedure.fir:[[@LINE+1]]:{{.*}}host code cannot call the device function `f`
  fir.call @f() : () -> ()
  return
}
