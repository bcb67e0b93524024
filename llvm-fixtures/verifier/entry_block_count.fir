// REFUSE: opt
// CHECK: entry_block_count.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}entry block with 1 arguments, but its type needs 2
func.func @f(i32, i32) {
^entry(%a: i32):
  return
}
