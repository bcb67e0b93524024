// Where two arguments may be one variable, the callee's facts stay out of the caller.
// RUN: opt --passes inline --inline auto
// RUN-KEPT: opt --passes alias-scopes

!pair = !fir.type<pair{a:i32,b:i32}>

func.func @sometimes(%to: !fir.ref<i32> {llvm.noalias}, %from: !fir.ref<i32>, %other: !fir.ref<i32>, %does: i1) {
  fir.if %does {
    %0 = fir.load %from : !fir.ref<i32>
    fir.store %0 to %to : !fir.ref<i32>
  }
  return
}

// CHECK-LABEL: func.func @one_array(
// CHECK-NOT: firabi.
// CHECK: fir.store
// CHECK-NOT: firabi.
// KEPT-LABEL: func.func @one_array(
// KEPT: fir.call {{.*}}no_inline
func.func @one_array(%x: !fir.ref<!fir.array<8xi32>>, %y: !fir.ref<i32>, %i: index, %j: index, %does: i1) {
  %0 = fir.coordinate_of %x, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
  %1 = fir.coordinate_of %x, %j : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
  fir.call @sometimes(%0, %1, %y, %does) : (!fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>, i1) -> ()
  return
}

// Two components are apart, and the one that is passed twice is not written.
// CHECK-LABEL: func.func @two_components(
// CHECK: fir.store {{.*}}firabi.alias_scope
// KEPT-LABEL: func.func @two_components(
// KEPT-NOT: no_inline
func.func @two_components(%x: !fir.ref<!pair>, %does: i1) {
  %0 = fir.coordinate_of %x, a : (!fir.ref<!pair>) -> !fir.ref<i32>
  %1 = fir.coordinate_of %x, b : (!fir.ref<!pair>) -> !fir.ref<i32>
  fir.call @sometimes(%0, %1, %1, %does) : (!fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>, i1) -> ()
  return
}
