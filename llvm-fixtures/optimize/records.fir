// RUN: opt --passes records,allocations,dead-code
!counter = !fir.type<_QTcounter{i:i32}>
!unknown = !fir.type<_QTunknown{i:i32}>
!final = !fir.type<_QTfinal{i:i32}>
!chain = !fir.type<_QTchain{next:!fir.box<!fir.heap<!fir.type<_QTchain>>>}>
!any = !fir.box<none>

fir.type_info @_QTcounter nodestroy nofinal : !counter
fir.type_info @_QTunknown nodestroy nofinal : !unknown
fir.type_info @_QTfinal noinit : !final
fir.type_info @_QTchain nofinal : !chain
fir.global @_QQ_QTcounter.DerivedInit constant : !counter
func.func private @_FortranAInitialize(!any, !fir.ref<i8>, i32) attributes {fir.runtime}
func.func private @_FortranADestroy(!any) attributes {fir.runtime}
func.func private @_FortranAPointerDeallocate(!fir.ref<!any>, i1, !any, !fir.ref<i8>, i32) -> i32 attributes {fir.runtime}

// CHECK-LABEL: func.func @default_value
// CHECK: fir.address_of(@_QQ_QTcounter.DerivedInit)
// CHECK: llvm.intr.memcpy
// CHECK-NOT: fir.call
// CHECK: return
func.func @default_value(%it: !fir.box<!counter>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %it : (!fir.box<!counter>) -> !any
  fir.call @_FortranAInitialize(%0, %file, %line) : (!any, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranADestroy(%0) : (!any) -> ()
  return
}

// The module does not say what the first one's default is, the second has a finaliser, and the third
// may be too long to free by recursion.
// CHECK-LABEL: func.func @left_alone
// CHECK: fir.call @_FortranAInitialize
// CHECK-NEXT: fir.call @_FortranADestroy
// CHECK-NEXT: fir.call @_FortranADestroy
func.func @left_alone(%a: !fir.box<!unknown>, %b: !fir.box<!final>, %c: !fir.box<!chain>, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %a : (!fir.box<!unknown>) -> !any
  %1 = fir.convert %b : (!fir.box<!final>) -> !any
  %2 = fir.convert %c : (!fir.box<!chain>) -> !any
  fir.call @_FortranAInitialize(%0, %file, %line) : (!any, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranADestroy(%1) : (!any) -> ()
  fir.call @_FortranADestroy(%2) : (!any) -> ()
  return
}

// Only the first pointer's target has no finaliser, and the runtime still reports its errors.
// CHECK-LABEL: func.func @deallocation
// CHECK: fir.freemem
// CHECK: } else {
// CHECK: fir.call @_FortranAPointerDeallocate
// CHECK-NOT: fir.freemem
// CHECK: fir.call @_FortranAPointerDeallocate
// CHECK-NEXT: return
func.func @deallocation(%a: !fir.ref<!fir.box<!fir.ptr<!counter>>>, %b: !fir.ref<!fir.box<!fir.ptr<!final>>>, %stat: i1, %file: !fir.ref<i8>, %line: i32) {
  %none = fir.absent !any
  %0 = fir.convert %a : (!fir.ref<!fir.box<!fir.ptr<!counter>>>) -> !fir.ref<!any>
  %1 = fir.convert %b : (!fir.ref<!fir.box<!fir.ptr<!final>>>) -> !fir.ref<!any>
  %2 = fir.call @_FortranAPointerDeallocate(%0, %stat, %none, %file, %line) : (!fir.ref<!any>, i1, !any, !fir.ref<i8>, i32) -> i32
  %3 = fir.call @_FortranAPointerDeallocate(%1, %stat, %none, %file, %line) : (!fir.ref<!any>, i1, !any, !fir.ref<i8>, i32) -> i32
  return
}
