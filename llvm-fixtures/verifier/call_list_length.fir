// REFUSE: opt
// CHECK: call_list_length.fir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}`arg_attrs` has 2 entries, but 1 are needed
func.func @f(%a: i32) {
  fir.call @f(%a) {arg_attrs = [{}, {}]} : (i32) -> ()
  return
}
