// REFUSE: opt
// CHECK: call_type.fir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}does not fit the type of `f`
func.func @f(%a: i8) {
  fir.call @f(%a, %a) : (i8, i8) -> ()
  return
}
