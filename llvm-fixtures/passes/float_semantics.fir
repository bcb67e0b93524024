// RUN: opt --passes float-semantics
// RUN-ALL: opt --passes float-semantics --strict-float
// ALL: func.func @unrelated({{.*}}"strictfp"
// ALL-NEXT: arith.divf %{{[^ ]*}}, %{{[^ ]*}} : f64

func.func private @fesetround(i32) -> i32
func.func private @fetestexcept(i32) -> i32
func.func private @feclearexcept(i32) -> i32
func.func private @llvm.get.rounding() -> i32
func.func private @llvm.set.rounding(i32)
func.func private @llvm.nearbyint.f64(f64) -> f64

// A mode that C sets outlasts the procedure, so its callers and their callees are strict.
// CHECK: func.func @set_up({{.*}}"strictfp"
func.func @set_up(%mode: i32) {
  %0 = fir.call @fesetround(%mode) proc_attrs<bind_c> : (i32) -> i32
  return
}

// CHECK: func.func @caller({{.*}}"strictfp"
func.func @caller(%mode: i32, %target: () -> ()) {
  fir.call @set_up(%mode) : (i32) -> ()
  fir.call @callee() : () -> ()
  fir.call %target() : () -> ()
  return
}

// CHECK: func.func @callee({{.*}}"strictfp"
func.func @callee() attributes {llvm.linkage = #llvm.linkage<internal>} { return }

// CHECK: func.func @in_a_table({{.*}}"strictfp"
func.func @in_a_table() attributes {llvm.linkage = #llvm.linkage<internal>} { return }

// The target of the indirect call may be in another file, and call this by name.
// CHECK: func.func @exported({{.*}}"strictfp"
func.func @exported() { return }

fir.global @table : () -> () {
  %0 = fir.address_of(@in_a_table) : () -> ()
  fir.has_value %0 : () -> ()
}

// This is how flang starts a procedure that restores the environment.
// CHECK: func.func @restoring({{.*}}"strictfp"
func.func @restoring(%all: i32) attributes {llvm.linkage = #llvm.linkage<internal>} {
  %0 = fir.call @fetestexcept(%all) : (i32) -> i32
  %1 = fir.call @feclearexcept(%0) : (i32) -> i32
  return
}

// CHECK: func.func @rint({{.*}}"strictfp"
func.func @rint(%x: f64, %mode: i32) -> f64 attributes {llvm.linkage = #llvm.linkage<internal>} {
  %old = fir.call @llvm.get.rounding() : () -> i32
  fir.call @llvm.set.rounding(%mode) : (i32) -> ()
  %0 = fir.call @llvm.nearbyint.f64(%x) : (f64) -> f64
  fir.call @llvm.set.rounding(%old) : (i32) -> ()
  return %0 : f64
}

// CHECK: func.func @unrelated(
// CHECK-NOT: strictfp
// CHECK: arith.divf {{.*}} fastmath<reassoc,nsz,arcp,contract,afn>
func.func @unrelated(%x: f64, %mode: i32) -> f64 attributes {llvm.linkage = #llvm.linkage<internal>} {
  %0 = arith.divf %x, %x fastmath<fast> : f64
  fir.call @restoring(%mode) : (i32) -> ()
  %1 = fir.call @rint(%0, %mode) : (f64, i32) -> f64
  return %1 : f64
}
