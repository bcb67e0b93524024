// An aggregate that no longer fits goes to the stack whole, and later scalars still take registers.
// RUN: compile --emit llvm-ir
!two = !fir.type<two{a:i64,b:i64}>
!big = !fir.type<big{a:!fir.array<3xi64>}>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: declare void @fits(i64, i64, i64, i64, i64, i64)
  func.func private @fits(i64, i64, i64, i64, !two) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  // CHECK: declare void @spills(i64, i64, i64, i64, i64, ptr byval(%two) align 8, i64)
  func.func private @spills(i64, i64, i64, i64, i64, !two, i64) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  // CHECK: declare void @sret_takes_one(ptr sret(%big) align 8, i64, i64, i64, i64, ptr byval(%two) align 8)
  func.func private @sret_takes_one(i64, i64, i64, i64, !two) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  // The string's address takes a register before the record, and its length comes after.
  // CHECK: declare void @string_takes_one(ptr, i64, i64, i64, i64, i64, i64)
  func.func private @string_takes_one(!fir.boxchar<1>, i64, i64, i64, !two)
  // CHECK: declare void @link_takes_none(ptr nest, i64, i64, i64, i64, i64, i64)
  func.func private @link_takes_none(!fir.ref<tuple<i32>> {fir.host_assoc}, i64, i64, i64, i64, !two)
  func.func @indirect(%p: (f64, f64, f64, f64, f64, f64, f64, complex<f64>, f32) -> (), %x: f64, %z: complex<f64>, %y: f32) {
    // CHECK: call void %0(double %1, double %1, double %1, double %1, double %1, double %1, double %1, ptr byval({ double, double }) align 8 %{{.*}}, float %4)
    fir.call %p(%x, %x, %x, %x, %x, %x, %x, %z, %y) : (f64, f64, f64, f64, f64, f64, f64, complex<f64>, f32) -> ()
    return
  }
}
