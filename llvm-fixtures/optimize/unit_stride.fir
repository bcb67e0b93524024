// RUN: opt --passes unit-stride
!vector = !fir.box<!fir.array<?xf32>>
!matrix = !fir.box<!fir.array<?x?xf32>>
!pointer = !fir.box<!fir.ptr<!fir.array<?xf32>>>
func.func private @anything()

// The descriptor is read only if there is a trip and the argument is present.
// CHECK-LABEL: func.func @versioned
// CHECK: fir.if
// CHECK: fir.is_present
// CHECK: fir.if
// CHECK: fir.box_dims
// CHECK: fir.array_coor {{.*}} {firabi.unit_stride}
// CHECK: } else {
// CHECK-NEXT: fir.do_loop
// CHECK-NEXT: fir.array_coor %{{[a-z0-9]+}} %{{[a-z0-9]+}} :
func.func @versioned(%a: !vector, %n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %n step %c1 {
    %0 = fir.array_coor %a %i : (!vector, index) -> !fir.ref<f32>
    fir.store %x to %0 : !fir.ref<f32>
  }
  return
}

// CHECK-LABEL: func.func @through_a_pointer
// CHECK: firabi.unit_stride
func.func @through_a_pointer(%p: !fir.ref<!pointer>, %n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %n step %c1 {
    %a = fir.load %p : !fir.ref<!pointer>
    %0 = fir.array_coor %a %i : (!pointer, index) -> !fir.ref<f32>
    fir.store %x to %0 : !fir.ref<f32>
  }
  return
}

// CHECK-LABEL: func.func @left_alone
// CHECK-NOT: firabi.unit_stride
func.func @left_alone(%p: !fir.ref<!pointer>, %other: !pointer, %m: !matrix, %n: index, %x: f32, %is_wanted: i1) {
  %c1 = arith.constant 1 : index
  // The pointer is aimed elsewhere, here or perhaps by a call.
  fir.do_loop %i = %c1 to %n step %c1 {
    %a = fir.load %p : !fir.ref<!pointer>
    %0 = fir.array_coor %a %i : (!pointer, index) -> !fir.ref<f32>
    fir.store %x to %0 : !fir.ref<f32>
    fir.store %other to %p : !fir.ref<!pointer>
  }
  fir.do_loop %i = %c1 to %n step %c1 {
    %a = fir.load %p : !fir.ref<!pointer>
    %0 = fir.array_coor %a %i : (!pointer, index) -> !fir.ref<f32>
    fir.store %x to %0 : !fir.ref<f32>
    fir.call @anything() : () -> ()
  }
  // The descriptor's address may be null on the trips that do not use it.
  fir.do_loop %i = %c1 to %n step %c1 {
    fir.if %is_wanted {
      %a = fir.load %p : !fir.ref<!pointer>
      %0 = fir.array_coor %a %i : (!pointer, index) -> !fir.ref<f32>
      fir.store %x to %0 : !fir.ref<f32>
    }
  }
  // It steps along a row.
  fir.do_loop %i = %c1 to %n step %c1 {
    %0 = fir.array_coor %m %c1, %i : (!matrix, index, index) -> !fir.ref<f32>
    fir.store %x to %0 : !fir.ref<f32>
  }
  return
}
