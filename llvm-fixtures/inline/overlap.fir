// A call that may run again leaves its callee's alias facts behind.
// RUN: opt --passes inline --inline all

func.func private @copy(%to: !fir.ref<i32> {llvm.noalias}, %from: !fir.ref<i32>) {
  %0 = fir.load %from : !fir.ref<i32>
  fir.store %0 to %to : !fir.ref<i32>
  return
}

// CHECK-LABEL: func.func @counted(
// CHECK-NOT: firabi.
// CHECK: fir.store
// CHECK-NOT: firabi.
func.func @counted(%x: !fir.ref<i32>, %y: !fir.ref<i32>, %n: index) {
  fir.do_loop %i = %n to %n step %n {
    fir.call @copy(%x, %y) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  }
  return
}

// The first call is in a loop of branches, and the second comes after it.
// CHECK-LABEL: func.func @branches(
// CHECK-NOT: firabi.
// CHECK: cf.cond_br
// CHECK: fir.store {{.*}}firabi.alias_scope
func.func @branches(%x: !fir.ref<i32>, %y: !fir.ref<i32>, %again: i1) {
  cf.br ^top
^top:
  fir.call @copy(%x, %y) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  cf.cond_br %again, ^top, ^end
^end:
  fir.call @copy(%x, %y) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  return
}
