// RUN: opt --passes math --target x86_64-linux-gnu
// REFUSE-AARCH64: opt --passes math --target aarch64-linux-gnu

// CHECK-LABEL: func.func @special(
// CHECK: fir.call @erff({{.*}}) fastmath<contract> : (f32) -> f32
// CHECK: fir.convert {{.*}} : (f32) -> bf16
// CHECK: fir.call @acosh(
// CHECK: fir.call @atanhl(
// CHECK: fir.call @erfcf128(
// AARCH64: has no `atanh` for `f80`
func.func @special(%h: bf16, %d: f64, %e: f80, %q: f128) {
  %0 = math.erf %h fastmath<contract> : bf16
  %1 = math.acosh %d : f64
  %2 = math.atanh %e : f80
  %3 = math.erfc %q : f128
  return
}

// CHECK-LABEL: func.func @powers(
// CHECK: math.fpowi {{.*}} : f32, i32
// CHECK: fir.call @__firabi_power_f32_i64(
// CHECK-COUNT-2: fir.call @__firabi_power_i64_i64(
// CHECK: func.func private @__firabi_power_f32_i64({{.*}}linkonce_odr
// CHECK: func.func private @__firabi_power_i64_i64({{.*}}linkonce_odr
// CHECK-NOT: func.func
func.func @powers(%x: f32, %short: i16, %long: i64) {
  %0 = math.fpowi %x, %short : f32, i16
  %1 = math.fpowi %x, %long : f32, i64
  %2 = math.ipowi %long, %long : i64
  %3 = math.ipowi %2, %long : i64
  return
}
