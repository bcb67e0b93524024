// RUN: opt --passes llvm-intrinsics --target x86_64-linux-gnu
// RUN-WINDOWS: opt --passes llvm-intrinsics --target x86_64-w64-mingw32
// EXECUTE: -O0
// EXECUTE: -O2

func.func private @llvm.lround.i64.f64(f64) -> i64
func.func private @llvm.lround.i24.f64(f64) -> i24
func.func private @llvm.llrint.i32.f64(f64) -> i32
func.func private @llvm.powi.f64.i64(f64, i64) -> f64

// CHECK-LABEL: func.func @as_long(
// CHECK: fir.call @llvm.lround.i64.f64
// WINDOWS-LABEL: func.func @as_long(
// WINDOWS-NEXT: math.round
// WINDOWS-NEXT: fir.convert {{.*}} : (f64) -> i64
func.func @as_long(%x: f64) -> i64 {
  %0 = fir.call @llvm.lround.i64.f64(%x) : (f64) -> i64
  return %0 : i64
}

// -2.5 rounds away to -3 and evenly to -2. Its square is 6.25.
// CHECK-LABEL: func.func @main(
// CHECK: math.round
// CHECK: fir.call @llvm.rint.f64
// CHECK: math.fpowi
func.func @main() -> i32 {
  %x = arith.constant -2.5 : f64
  %two = arith.constant 2 : i64
  %away = fir.call @llvm.lround.i24.f64(%x) : (f64) -> i24
  %even = fir.call @llvm.llrint.i32.f64(%x) : (f64) -> i32
  %square = fir.call @llvm.powi.f64.i64(%x, %two) : (f64, i64) -> f64
  %minus_three = arith.constant -3 : i24
  %minus_two = arith.constant -2 : i32
  %expected = arith.constant 6.25 : f64
  %0 = arith.cmpi ne, %away, %minus_three : i24
  %1 = arith.cmpi ne, %even, %minus_two : i32
  %2 = arith.cmpf une, %square, %expected : f64
  %3 = arith.ori %0, %1 : i1
  %4 = arith.ori %2, %3 : i1
  %status = arith.extui %4 : i1 to i32
  return %status : i32
}
