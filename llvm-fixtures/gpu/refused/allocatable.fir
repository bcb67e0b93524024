// Other parts of CUDA Fortran are refused by name.
// REFUSE: compile
func.func @host(%a: !fir.ref<!fir.box<!fir.heap<f32>>>) {
  // CHECK: allocatable.fir:[[@LINE+1]]:{{.*}}allocating a `unified` variable is not supported
  %0 = cuf.allocate %a : !fir.ref<!fir.box<!fir.heap<f32>>> {data_attr = #cuf.cuda<unified>} -> i32
  return
}
