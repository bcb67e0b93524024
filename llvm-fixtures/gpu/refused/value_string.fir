// With no data attribute, this is a VALUE string, whose copy lies on the host.
// REFUSE: compile
// CHECK: value_string.fir:[[@LINE+1]]:1: error: `s` is not supported
func.func @k(%s: !fir.boxchar<1> {fir.bindc_name = "s"}) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  return
}
