// Every kind of real and complex, as clang declares them.
// RUN: compile --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: declare x86_fp80 @reals(half, bfloat, float, double, x86_fp80, fp128)
  func.func private @reals(f16, bf16, f32, f64, f80, f128) -> f80
  // CHECK: declare <2 x half> @complex2(<2 x half>)
  func.func private @complex2(complex<f16>) -> complex<f16>
  // CHECK: declare <2 x bfloat> @complex3(<2 x bfloat>)
  func.func private @complex3(complex<bf16>) -> complex<bf16>
  // CHECK: declare <2 x float> @complex4(<2 x float>)
  func.func private @complex4(complex<f32>) -> complex<f32>
  // CHECK: declare { double, double } @complex8(double, double)
  func.func private @complex8(complex<f64>) -> complex<f64>
  // CHECK: declare { x86_fp80, x86_fp80 } @complex10(ptr byval({ x86_fp80, x86_fp80 }) align 16)
  func.func private @complex10(complex<f80>) -> complex<f80>
  // CHECK: declare void @complex16(ptr sret({ fp128, fp128 }) align 16, ptr byval({ fp128, fp128 }) align 16)
  func.func private @complex16(complex<f128>) -> complex<f128>
}
