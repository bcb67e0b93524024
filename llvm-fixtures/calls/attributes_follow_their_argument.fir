// sret, a split complex, two hidden lengths and the host link in one signature.
// RUN: opt --passes target-rewrite
// RUN-LLVM: compile --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: func.func @inner(
  // CHECK-SAME: %arg0: !fir.ref<complex<f128>> {llvm.align = 16 : i64, llvm.sret = complex<f128>},
  // CHECK-SAME: %arg1: !fir.ref<!fir.char<1,?>> {fir.bindc_name = "s"},
  // CHECK-SAME: %arg2: f64 {fir.bindc_name = "z"}, %arg3: f64,
  // CHECK-SAME: %arg4: i8 {fir.bindc_name = "n", llvm.signext},
  // CHECK-SAME: %arg5: !fir.boxproc<() -> ()> {fir.char_proc},
  // CHECK-SAME: %arg6: !fir.ref<tuple<i32>> {fir.host_assoc, llvm.nest},
  // CHECK-SAME: %arg7: i64, %arg8: i64)
  // CHECK: fir.emboxchar %arg1, %arg7
  // CHECK: fir.insert_value %{{.*}}, %arg8, [1 : index]
  // LLVM: define void @inner(ptr sret({ fp128, fp128 }) align 16 %0, ptr %1, double %2, double %3, i8 signext %4, ptr %5, ptr nest %6, i64 %7, i64 %8)
  func.func @inner(%s: !fir.boxchar<1> {fir.bindc_name = "s"}, %z: complex<f64> {fir.bindc_name = "z"}, %n: i8 {fir.bindc_name = "n"},
                   %f: tuple<!fir.boxproc<() -> ()>, i64> {fir.char_proc}, %host: !fir.ref<tuple<i32>> {fir.host_assoc}) -> complex<f128> {
    // LLVM: call void @inner(ptr sret({ fp128, fp128 }) align 16 %{{.*}}, ptr %1, double %2, double %3, i8 signext %4, ptr %5, ptr nest %6, i64 %7, i64 %8)
    %0 = fir.call @inner(%s, %z, %n, %f, %host) : (!fir.boxchar<1>, complex<f64>, i8, tuple<!fir.boxproc<() -> ()>, i64>, !fir.ref<tuple<i32>>) -> complex<f128>
    return %0 : complex<f128>
  }
}
