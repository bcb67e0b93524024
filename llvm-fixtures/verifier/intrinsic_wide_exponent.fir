// REFUSE: compile
// CHECK: :5:3: error: {{.*}}the exponent of `llvm.ldexp` has at most 32 bits
func.func private @llvm.ldexp.f64.i64(f64, i64) -> f64
func.func @f(%x: f64, %n: i64) -> f64 {
  %0 = fir.call @llvm.ldexp.f64.i64(%x, %n) : (f64, i64) -> f64
  return %0 : f64
}
