// A call that a pass adds after target-rewrite is still rewritten, and nothing is rewritten twice.
// RUN: compile --passes target-rewrite,target-rewrite --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: define { double, double } @power(double %0, double %1, double %2, double %3)
  // CHECK: call { double, double } @cpow(double %0, double %1, double %2, double %3)
  func.func @power(%a: complex<f64>, %b: complex<f64>) -> complex<f64> {
    %0 = complex.pow %a, %b : complex<f64>
    return %0 : complex<f64>
  }
}
