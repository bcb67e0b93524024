// Decimals are read to the full precision of their type, and printed so that MLIR loses none of it.
// RUN: opt
// CHECK: dense<[(1.0,-2.5), (1.0e20,0.0)]> : tensor<2xcomplex<f64>>
fir.global @z(dense<[(1.0, -2.5), (1.0e20, 0.0)]> : tensor<2xcomplex<f64>>) : !fir.array<2xcomplex<f64>>
// CHECK: dense<[1, -2]> : tensor<2xi16>
fir.global @hex(dense<"0x0100FEFF"> : tensor<2xi16>) : !fir.array<2xi16>
func.func @f() {
  // CHECK: 0x4000C90FDAA22168C235 : f80
  %pi = arith.constant 3.14159265358979323851 : f80
  // CHECK: 0x3FFB999999999999999999999999999A : f128
  %tenth = arith.constant 0.1 : f128
  // These fit an `f64`, but its shortest decimal is another number at their precision.
  // CHECK: 0x403C8000000000000000 : f80
  %two_to_61 = arith.constant 2305843009213693952.0 : f80
  // CHECK: 0x3FFB999999999999A000000000000000 : f128
  %widened_tenth = arith.constant 0x3FFB999999999999A000000000000000 : f128
  // CHECK: 0x7FC00000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  // CHECK: -170141183460469231731687303715884105728 : i128
  %least = arith.constant -170141183460469231731687303715884105728 : i128
  // CHECK: "\22\5C\0A\FF"(4)
  %text = fir.string_lit "\"\\\n\FF"(4) : !fir.char<1,4>
  return
}
