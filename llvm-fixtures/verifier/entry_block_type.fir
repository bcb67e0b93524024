// REFUSE: opt
// CHECK: entry_block_type.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}entry block whose argument 0 is `f32`, but its type says `i32`
func.func @f(i32) {
^entry(%a: f32):
  return
}
