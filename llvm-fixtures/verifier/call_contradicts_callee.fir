// REFUSE: opt
// CHECK: call_contradicts_callee.fir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}disagrees with its callee about `llvm.zeroext` on argument 0
func.func @f(%a: i8 {llvm.signext}) {
  fir.call @f(%a) : (i8 {llvm.zeroext}) -> ()
  return
}
