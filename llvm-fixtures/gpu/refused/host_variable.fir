// A copy of the variable on the device would go its own way.
// REFUSE: compile
fir.global @counter(0 : i32) : i32
func.func @k(%x: i32) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  // CHECK: host_variable.fir:[[@LINE+1]]:{{.*}}cannot use `counter`, which is in host memory
  %0 = fir.address_of(@counter) : !fir.ref<i32>
  fir.store %x to %0 : !fir.ref<i32>
  return
}
