// RUN: compile --emit llvm-ir -o -
// CHECK: call double @llvm.sqrt.f64(double {{undef|poison}})
func.func private @llvm.sqrt.f64(f64) -> f64
func.func @f() -> f64 {
  %0 = fir.undefined f64
  %1 = fir.call @llvm.sqrt.f64(%0) : (f64) -> f64
  return %1 : f64
}
