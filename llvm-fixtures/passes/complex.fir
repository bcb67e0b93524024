// RUN: opt --passes complex --target x86_64-linux-gnu
// RUN-AARCH64: opt --passes complex --target aarch64-linux-gnu

// CHECK-LABEL: func.func @product(
// CHECK: %[[A:.*]] = fir.extract_value %[[X:.*]], [0 : index]
// CHECK: %[[B:.*]] = fir.extract_value %[[X]], [1 : index]
// CHECK: %[[C:.*]] = fir.extract_value %[[Y:.*]], [0 : index]
// CHECK: %[[D:.*]] = fir.extract_value %[[Y]], [1 : index]
// CHECK: %[[AC:.*]] = arith.mulf %[[A]], %[[C]] fastmath<contract>
// CHECK: %[[BD:.*]] = arith.mulf %[[B]], %[[D]] fastmath<contract>
// CHECK: arith.subf %[[AC]], %[[BD]] fastmath<contract>
// CHECK: %[[AD:.*]] = arith.mulf %[[A]], %[[D]] fastmath<contract>
// CHECK: %[[BC:.*]] = arith.mulf %[[B]], %[[C]] fastmath<contract>
// CHECK: arith.addf %[[AD]], %[[BC]] fastmath<contract>
func.func @product(%x: complex<f32>, %y: complex<f32>) -> complex<f32> {
  %0 = fir.mulc %x, %y {fastmath = #arith.fastmath<contract>} : complex<f32>
  return %0 : complex<f32>
}

// CHECK-LABEL: func.func @differ(
// CHECK-COUNT-2: arith.cmpf une
// CHECK: arith.ori
func.func @differ(%x: complex<f32>, %y: complex<f32>) -> i1 {
  %0 = fir.cmpc "une", %x, %y : complex<f32>
  return %0 : i1
}

// CHECK-LABEL: func.func @library(
// CHECK: fir.call @csqrtf({{.*}}) fastmath<afn> : (complex<f32>) -> complex<f32>
// CHECK: fir.call @_FortranAzpowk(
// CHECK: fir.call @cpowf128(
// AARCH64: fir.call @cpowl(
func.func @library(%h: complex<f16>, %d: complex<f64>, %q: complex<f128>, %n: i64) {
  %0 = complex.sqrt %h fastmath<afn> : complex<f16>
  %1 = complex.powi %d, %n : complex<f64>, i64
  %2 = complex.pow %q, %q : complex<f128>
  return
}
