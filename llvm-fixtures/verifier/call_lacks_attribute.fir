// REFUSE: opt
// CHECK: call_lacks_attribute.fir:[[@LINE+3]]:{{[0-9]+}}: error: {{.*}}disagrees with its callee about `llvm.signext` on argument 0
module attributes {firabi.passes = ["target-rewrite"]} {
  func.func @f(%a: i8 {llvm.signext}) {
    fir.call @f(%a) : (i8) -> ()
    return
  }
}
