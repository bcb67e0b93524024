// RUN: opt --passes assignments,dead-code
!plain = !fir.type<_QTplain{i:i32}>
!owner = !fir.type<_QTowner{data:!fir.box<!fir.heap<f32>>}>
!final = !fir.type<_QTfinal{i:i32}>
!holds_final = !fir.type<_QTholds_final{it:!fir.box<!fir.heap<!final>>}>
!bound = !fir.type<_QTbound{i:i32}>
!holds_bound = !fir.type<_QTholds_bound{it:!bound}>
!any = !fir.box<none>
!vector = !fir.box<!fir.array<?x!plain>>
!allocatable = !fir.box<!fir.heap<!fir.array<?x!plain>>>

fir.type_info @_QTplain noinit nodestroy nofinal : !plain
fir.type_info @_QTowner nofinal : !owner
fir.type_info @_QTfinal noinit : !final
fir.type_info @_QTholds_final : !holds_final
fir.type_info @_QTbound noinit nodestroy nofinal : !bound dispatch_table {
  fir.dt_entry "assign", @_QPassign
}
fir.type_info @_QTholds_bound noinit nodestroy nofinal : !holds_bound
func.func private @_QPassign(!fir.class<!bound>, !fir.ref<!bound>)
func.func private @_FortranAAssign(!fir.ref<!any>, !any, !fir.ref<i8>, i32) attributes {fir.runtime}

// The sides may overlap, so bytes are moved and not copied. Shapes that differ are the runtime's error.
// CHECK-LABEL: func.func @sections
// CHECK: llvm.intr.memmove
// CHECK: fir.call @firabi.move.rank1.size4
// CHECK: fir.call @_FortranAAssign
// CHECK-NOT: fir.allocmem
func.func @sections(%to: !fir.ref<!vector>, %from: !vector, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!vector>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!vector) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// The source may be part of the old value, which is freed last.
// CHECK-LABEL: func.func @reallocation
// CHECK: fir.allocmem
// CHECK: llvm.intr.memcpy
// CHECK: fir.freemem
// CHECK: fir.embox
func.func @reallocation(%to: !fir.ref<!allocatable>, %from: !vector, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!allocatable>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!vector) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @allocatable_component
// CHECK: fir.call @firabi.unshare._QTowner
// CHECK: fir.call @firabi.destroy._QTowner
func.func @allocatable_component(%to: !fir.ref<!fir.box<!owner>>, %from: !fir.box<!owner>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!fir.box<!owner>>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!fir.box<!owner>) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @finaliser
// CHECK-NOT: fir.if
// CHECK: fir.call @_FortranAAssign
func.func @finaliser(%to: !fir.ref<!fir.box<!holds_final>>, %from: !fir.box<!holds_final>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!fir.box<!holds_final>>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!fir.box<!holds_final>) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @component_that_may_define_assignment
// CHECK-NOT: fir.if
// CHECK: fir.call @_FortranAAssign
func.func @component_that_may_define_assignment(%to: !fir.ref<!fir.box<!holds_bound>>, %from: !fir.box<!holds_bound>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!fir.box<!holds_bound>>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!fir.box<!holds_bound>) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @polymorphic
// CHECK-NOT: fir.if
// CHECK: fir.call @_FortranAAssign
func.func @polymorphic(%to: !fir.ref<!fir.box<!plain>>, %from: !fir.class<!plain>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!fir.box<!plain>>) -> !fir.ref<!any>
  %1 = fir.convert %from : (!fir.class<!plain>) -> !any
  fir.call @_FortranAAssign(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// An empty array has no last element to take the address of. Arrays that overlap go by way of a copy.
// CHECK-LABEL: func.func private @firabi.move.rank1.size4
// CHECK: arith.cmpi sgt
// CHECK-NEXT: fir.if
// CHECK: arith.cmpi ule
// CHECK: fir.allocmem
