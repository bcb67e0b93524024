// An address gets the rewritten type, and goes back to the old one for those who expect that.
// RUN: opt --passes target-rewrite
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func private @f(complex<f64>, !fir.boxchar<1>) -> complex<f32>
  func.func private @untouched(f64) -> f64
  func.func private @keep((complex<f64>, !fir.boxchar<1>) -> complex<f32>, (f64) -> f64)
  // CHECK-LABEL: @user
  func.func @user(%z: complex<f64>, %s: !fir.boxchar<1>) {
    // CHECK: %[[NEW:.*]] = fir.address_of(@f) : (f64, f64, !fir.ref<!fir.char<1,?>>, i64) -> vector<2xf32>
    // CHECK-NEXT: %[[OLD:.*]] = fir.convert %[[NEW]] : {{.*}} -> ((complex<f64>, !fir.boxchar<1>) -> complex<f32>)
    %0 = fir.address_of(@f) : (complex<f64>, !fir.boxchar<1>) -> complex<f32>
    // CHECK-NEXT: %[[SAME:.*]] = fir.address_of(@untouched) : (f64) -> f64
    %1 = fir.address_of(@untouched) : (f64) -> f64
    // CHECK-NEXT: fir.call @keep(%[[OLD]], %[[SAME]])
    fir.call @keep(%0, %1) : ((complex<f64>, !fir.boxchar<1>) -> complex<f32>, (f64) -> f64) -> ()
    // CHECK: fir.call %[[NEW]]({{.*}}) : (f64, f64, !fir.ref<!fir.char<1,?>>, i64) -> vector<2xf32>
    %2 = fir.call %0(%z, %s) : (complex<f64>, !fir.boxchar<1>) -> complex<f32>
    return
  }
  // CHECK-LABEL: fir.global @table
  // CHECK: fir.address_of(@f) : (f64, f64, !fir.ref<!fir.char<1,?>>, i64) -> vector<2xf32>
  fir.global @table : !fir.boxproc<() -> ()> {
    %0 = fir.address_of(@f) : (complex<f64>, !fir.boxchar<1>) -> complex<f32>
    %1 = fir.emboxproc %0 : ((complex<f64>, !fir.boxchar<1>) -> complex<f32>) -> !fir.boxproc<() -> ()>
    fir.has_value %1 : !fir.boxproc<() -> ()>
  }
}
