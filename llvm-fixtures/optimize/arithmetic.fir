// RUN: opt --passes complex-division,roundings,runtime-effects --target x86_64-linux-gnu
// RUN-SSE4: opt --passes roundings --target x86_64-linux-gnu --cpu x86-64-v2
// RUN-APPLE: opt --passes complex-division,roundings --target arm64-apple-darwin
// APPLE-NOT: fir.if
// There, libgcc's division has fused multiply-adds.
// RUN-ARM: opt --passes complex-division --target aarch64-linux-gnu
// ARM-NOT: fir.if

func.func private @__divdc3(f64, f64, f64, f64) -> complex<f64> attributes {fir.runtime}
func.func private @llvm.lround.i32.f64(f64) -> i32
// CHECK: @_FortranAStopStatement({{.*}}"noreturn"
func.func private @_FortranAStopStatement(i32, i1, i1) attributes {fir.runtime}
// CHECK: @_FortranAIndex1({{.*}}"readonly"
func.func private @_FortranAIndex1(!fir.ref<i8>, i64, !fir.ref<i8>, i64, i1) -> i64 attributes {fir.runtime}
// This form writes its result.
// CHECK: @_FortranAIndex({{.*}}) attributes {fir.runtime}
func.func private @_FortranAIndex(!fir.ref<!fir.box<none>>, !fir.box<none>) attributes {fir.runtime}

// Nothing is divided before the operands are known to be of ordinary size.
// CHECK-LABEL: func.func @quotient
// CHECK-NOT: arith.divf
// CHECK: fir.if
// CHECK: arith.divf
// CHECK: fir.call @__divdc3
func.func @quotient(%a: f64, %b: f64, %c: f64, %d: f64) -> complex<f64> {
  %0 = fir.call @__divdc3(%a, %b, %c, %d) : (f64, f64, f64, f64) -> complex<f64>
  return %0 : complex<f64>
}

// CHECK-LABEL: func.func @roundings
// CHECK-NOT: arith.{{fptosi|sitofp|cmpf|subf}}
// CHECK: arith.shrui
// CHECK-NOT: arith.{{fptosi|sitofp|cmpf|subf}}
// SSE4-LABEL: func.func @roundings
// SSE4-NEXT: math.floor
// SSE4: arith.shrui
func.func @roundings(%x: f64, %long: f128) -> (f64, i32, f128) {
  %0 = math.floor %x : f64
  %1 = fir.call @llvm.lround.i32.f64(%x) : (f64) -> i32
  %2 = math.floor %long : f128
  return %0, %1, %2 : f64, i32, f128
}
