// A function has alias facts only if nothing can put a loop around its code.
// RUN: opt -O1 --inline never --passes lower

func.func private @lock()
func.func private @cbrt() attributes {fir.runtime}

// CHECK-LABEL: func.func @loops(
// CHECK-SAME: llvm.noalias{{.*}}firabi.alias_boundary
// CHECK: firabi.alias_scope
func.func @loops(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>, %n: index) {
  %s = fir.dummy_scope : !fir.dscope
  %to = fir.declare %arg0 dummy_scope %s {uniq_name = "to"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %from = fir.declare %arg1 dummy_scope %s {uniq_name = "from"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  fir.do_loop %i = %n to %n step %n {
    %0 = fir.load %from : !fir.ref<i32>
    fir.store %0 to %to : !fir.ref<i32>
    fir.call @cbrt() : () -> ()
  }
  return
}

// Another thread may change the dummy during the call.
// CHECK-LABEL: func.func @locks(
// CHECK-NOT: llvm.noalias
// CHECK-SAME: firabi.alias_boundary
// CHECK: firabi.alias_scope
func.func @locks(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>, %n: index) {
  %s = fir.dummy_scope : !fir.dscope
  %to = fir.declare %arg0 dummy_scope %s {uniq_name = "to"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %from = fir.declare %arg1 dummy_scope %s {uniq_name = "from"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  fir.do_loop %i = %n to %n step %n {
    %0 = fir.load %from : !fir.ref<i32>
    fir.store %0 to %to : !fir.ref<i32>
    fir.call @lock() : () -> ()
  }
  return
}

// CHECK-LABEL: func.func @forced(
// CHECK-NOT: {{noalias|firabi.alias_}}
// CHECK: return
func.func @forced(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>, %n: index) attributes {llvm.always_inline} {
  %s = fir.dummy_scope : !fir.dscope
  %to = fir.declare %arg0 dummy_scope %s {uniq_name = "to"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %from = fir.declare %arg1 dummy_scope %s {uniq_name = "from"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  fir.do_loop %i = %n to %n step %n {
    %0 = fir.load %from : !fir.ref<i32>
    fir.store %0 to %to : !fir.ref<i32>
  }
  return
}

// LLVM is left to inline a small function.
// CHECK-LABEL: func.func @small(
// CHECK-NOT: {{noalias|firabi.alias_}}
// CHECK: return
func.func @small(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>) {
  %s = fir.dummy_scope : !fir.dscope
  %to = fir.declare %arg0 dummy_scope %s {uniq_name = "to"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %0 = fir.load %arg1 : !fir.ref<i32>
  fir.store %0 to %to : !fir.ref<i32>
  return
}

// The input itself may start a scope in a loop.
// CHECK-LABEL: func.func @given(
// CHECK-NOT: {{noalias|firabi.alias_|firabi.scopes}}
// CHECK: return
func.func @given(%to: !fir.ref<i32>, %from: !fir.ref<i32>, %n: index) {
  fir.do_loop %i = %n to %n step %n {
    %s = fir.dummy_scope {firabi.inlined, firabi.scopes = array<i64: 0>} : !fir.dscope
    %0 = fir.load %from {firabi.noalias = array<i64: 0>} : !fir.ref<i32>
    fir.store %0 to %to {firabi.alias_scope = array<i64: 0>} : !fir.ref<i32>
  }
  return
}
