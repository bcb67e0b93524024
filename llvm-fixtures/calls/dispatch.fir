// A dispatch is rewritten like a call, and still knows which argument is the passed object.
// RUN: opt --passes target-rewrite
!t = !fir.class<!fir.type<_QMmTt{i:i32}>>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func @user(%object: !t, %s: !fir.boxchar<1>, %z: complex<f64>, %n: i16) {
    // CHECK: fir.dispatch "method"(%arg0 : {{.*}}) ({{.*}} : !fir.ref<complex<f128>>, !fir.ref<!fir.char<1,?>>, f64, f64, !fir.class<{{.*}}>, i16, i64)
    // CHECK-SAME: {arg_attrs = [{llvm.align = 16 : i64, llvm.sret = complex<f128>}, {}, {}, {}, {}, {llvm.signext}, {}], pass_arg_pos = 4 : i32, test.note}
    %0 = fir.dispatch "method"(%object : !t) (%s, %z, %object, %n : !fir.boxchar<1>, complex<f64>, !t, i16) -> complex<f128> {pass_arg_pos = 2 : i32, test.note}
    return
  }
}
