// The scopes of a function's own accesses, and what must stay outside them.
// RUN: opt --passes alias-scopes

!array = !fir.box<!fir.array<?xf32>>
!allocatable = !fir.box<!fir.heap<f32>>
!pointer = !fir.box<!fir.ptr<f32>>
fir.global @global : f32

// CHECK-LABEL: func.func @kinds(
// CHECK-NEXT: firabi.scopes = array<i64: 0, 1, 2>
func.func @kinds(%arg0: !array, %arg1: !fir.ref<!allocatable>, %arg2: !fir.ref<f32> {fir.target},
                 %arg3: !fir.ref<!pointer>, %x: f32, %i: index) {
  %s = fir.dummy_scope : !fir.dscope
  %array = fir.declare %arg0 dummy_scope %s {uniq_name = "a"} : (!array, !fir.dscope) -> !array
  %allocatable = fir.declare %arg1 dummy_scope %s {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "b"} : (!fir.ref<!allocatable>, !fir.dscope) -> !fir.ref<!allocatable>
  %target = fir.declare %arg2 dummy_scope %s {fortran_attrs = #fir.var_attrs<target>, uniq_name = "t"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
  %pointer = fir.declare %arg3 dummy_scope %s {fortran_attrs = #fir.var_attrs<pointer>, uniq_name = "p"} : (!fir.ref<!pointer>, !fir.dscope) -> !fir.ref<!pointer>

  // CHECK: fir.store {{.*}} {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1, 2>}
  %element = fir.array_coor %array %i : (!array, index) -> !fir.ref<f32>
  fir.store %x to %element : !fir.ref<f32>

  // An allocatable's descriptor is the dummy; its data may move to another variable.
  // CHECK: fir.load {{.*}} {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 0, 2>}
  // CHECK: fir.store {{.*}} {firabi.alias_scope = array<i64: 2>, firabi.noalias = array<i64: 0, 1>}
  %0 = fir.load %allocatable : !fir.ref<!allocatable>
  %data = fir.box_addr %0 : (!allocatable) -> !fir.heap<f32>
  fir.store %x to %data : !fir.heap<f32>

  // A target may be that data, or the global.
  // CHECK: fir.store %{{[a-z0-9]+}} to %{{[a-z0-9]+}} {firabi.noalias = array<i64: 0, 1>}
  fir.store %x to %target : !fir.ref<f32>
  // CHECK: fir.store %{{[a-z0-9]+}} to %{{[a-z0-9]+}} {firabi.noalias = array<i64: 0, 1, 2>}
  %global = fir.address_of(@global) : !fir.ref<f32>
  fir.store %x to %global : !fir.ref<f32>

  // A pointer may lead to the array, whose address is taken below. A Cray pointer may lead anywhere.
  // CHECK: fir.store %{{[a-z0-9]+}} to %{{[a-z0-9]+}} {firabi.noalias = array<i64: 1>} : !fir.ptr<f32>
  %1 = fir.load %pointer : !fir.ref<!pointer>
  %pointee = fir.box_addr %1 : (!pointer) -> !fir.ptr<f32>
  fir.store %x to %pointee : !fir.ptr<f32>
  // CHECK: fir.store %{{[a-z0-9]+}} to %{{[a-z0-9]+}} : !fir.ref<f32>
  %number = fir.convert %element : (!fir.ref<f32>) -> i64
  %address = fir.convert %number : (i64) -> !fir.ref<f32>
  fir.store %x to %address : !fir.ref<f32>
  return
}

// CHECK-LABEL: func.func @optional(
// CHECK: fir.store {{.*}}firabi.alias_scope
func.func @optional(%arg0: !array {fir.optional}, %i: index) {
  %s = fir.dummy_scope : !fir.dscope
  %array = fir.declare %arg0 dummy_scope %s {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "a"} : (!array, !fir.dscope) -> !array
  %is_present = fir.is_present %array : (!array) -> i1
  %either = fir.if %is_present -> (!array) {
    %0 = fir.rebox %array : (!array) -> !array
    fir.result %0 : !array
  } else {
    %0 = fir.absent !array
    fir.result %0 : !array
  }
  %global = fir.address_of(@global) : !fir.ref<f32>
  %x = fir.load %global : !fir.ref<f32>
  %element = fir.array_coor %either %i : (!array, index) -> !fir.ref<f32>
  fir.store %x to %element : !fir.ref<f32>
  return
}

// An inlined internal procedure reaches its host's dummy through the host link.
// CHECK-LABEL: func.func @host(
// CHECK: fir.store %{{[a-z0-9]+}} to %{{[a-z0-9]+}} : !fir.ref<f32>
func.func @host(%arg0: !fir.ref<f32>) {
  %s = fir.dummy_scope : !fir.dscope
  %own = fir.declare %arg0 dummy_scope %s {uniq_name = "a"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
  %tuple = fir.alloca tuple<!fir.ref<f32>>
  %c0 = arith.constant 0 : i32
  %link = fir.coordinate_of %tuple, %c0 : (!fir.ref<tuple<!fir.ref<f32>>>, i32) -> !fir.llvm_ptr<!fir.ref<f32>>
  fir.store %own to %link : !fir.llvm_ptr<!fir.ref<f32>>
  %0 = fir.load %link : !fir.llvm_ptr<!fir.ref<f32>>
  %seen = fir.declare %0 {firabi.inlined, fortran_attrs = #fir.var_attrs<host_assoc>, uniq_name = "a"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %x = fir.load %own : !fir.ref<f32>
  fir.store %x to %seen : !fir.ref<f32>
  fir.store %x to %own : !fir.ref<f32>
  return
}

// CHECK-LABEL: func.func @called_from_c(
// CHECK-NOT: firabi.
func.func @called_from_c(%arg0: !fir.ref<f32>, %arg1: !fir.ref<f32>) attributes {fir.bindc_name = "called_from_c"} {
  %s = fir.dummy_scope : !fir.dscope
  %a = fir.declare %arg0 dummy_scope %s {uniq_name = "a"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
  %b = fir.declare %arg1 dummy_scope %s {uniq_name = "b"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
  %x = fir.load %b : !fir.ref<f32>
  fir.store %x to %a : !fir.ref<f32>
  return
}
