// Each function has a call that is replaced, and then one that must stay.
// RUN: opt --passes constructors,copy-in-out,transfers,strings,array-intrinsics,dead-code
!any = !fir.box<none>
!vector = !fir.box<!fir.array<?xi32>>
!mask = !fir.box<!fir.array<?x!fir.logical<4>>>
!result = !fir.box<!fir.heap<!fir.array<?xi32>>>
!text = !fir.box<!fir.char<1,?>>
!wide = !fir.box<!fir.char<4,?>>
!new_text = !fir.box<!fir.heap<!fir.char<1,?>>>
!new_wide = !fir.box<!fir.heap<!fir.char<4,?>>>
!texts = !fir.box<!fir.heap<!fir.array<?x!fir.char<1,?>>>>

func.func private @_FortranAIsContiguous(!any) -> i1 attributes {fir.runtime}
func.func private @_FortranATransfer(!fir.ref<!any>, !any, !any, !fir.ref<i8>, i32) attributes {fir.runtime}
func.func private @_FortranATrim(!fir.ref<!any>, !any, !fir.ref<i8>, i32) attributes {fir.runtime}
func.func private @_FortranAPack(!fir.ref<!any>, !any, !any, !any, !fir.ref<i8>, i32) attributes {fir.runtime}
func.func private @_FortranAInitArrayConstructorVector(!fir.llvm_ptr<i8>, !fir.ref<!any>, i1, !fir.ref<i8>, i32) attributes {fir.runtime}

// CHECK-LABEL: func.func @unknown_rank
// CHECK: fir.box_dims
// CHECK: fir.call @_FortranAIsContiguous
// CHECK-NEXT: return
func.func @unknown_rank(%a: !vector, %b: !fir.box<!fir.array<*:i32>>) -> (i1, i1) {
  %0 = fir.convert %a : (!vector) -> !any
  %1 = fir.convert %b : (!fir.box<!fir.array<*:i32>>) -> !any
  %2 = fir.call @_FortranAIsContiguous(%0) : (!any) -> i1
  %3 = fir.call @_FortranAIsContiguous(%1) : (!any) -> i1
  return %2, %3 : i1, i1
}

// What the source does not fill is zero.
// CHECK-LABEL: func.func @unknown_type
// CHECK: llvm.intr.memcpy
// CHECK: llvm.intr.memset
// CHECK: fir.store
// CHECK-NEXT: fir.call @_FortranATransfer
func.func @unknown_type(%to: !fir.ref<!result>, %a: !text, %b: !fir.class<none>, %mold: !vector, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %to : (!fir.ref<!result>) -> !fir.ref<!any>
  %1 = fir.convert %a : (!text) -> !any
  %2 = fir.convert %b : (!fir.class<none>) -> !any
  %3 = fir.convert %mold : (!vector) -> !any
  fir.call @_FortranATransfer(%0, %1, %3, %file, %line) : (!fir.ref<!any>, !any, !any, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranATransfer(%0, %2, %3, %file, %line) : (!fir.ref<!any>, !any, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @wide_characters
// CHECK: fir.call @firabi.trimmed_length
// CHECK: llvm.intr.memcpy
// CHECK-NEXT: fir.call @_FortranATrim
func.func @wide_characters(%x: !fir.ref<!new_text>, %a: !text, %y: !fir.ref<!new_wide>, %b: !wide, %file: !fir.ref<i8>, %line: i32) {
  %0 = fir.convert %x : (!fir.ref<!new_text>) -> !fir.ref<!any>
  %1 = fir.convert %a : (!text) -> !any
  %2 = fir.convert %y : (!fir.ref<!new_wide>) -> !fir.ref<!any>
  %3 = fir.convert %b : (!wide) -> !any
  fir.call @_FortranATrim(%0, %1, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranATrim(%2, %3, %file, %line) : (!fir.ref<!any>, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @padding_vector
// CHECK: fir.allocmem
// CHECK: fir.embox
// CHECK-NEXT: fir.store
// CHECK-NEXT: fir.call @_FortranAPack
func.func @padding_vector(%to: !fir.ref<!result>, %a: !vector, %mask: !mask, %file: !fir.ref<i8>, %line: i32) {
  %none = fir.absent !any
  %0 = fir.convert %to : (!fir.ref<!result>) -> !fir.ref<!any>
  %1 = fir.convert %a : (!vector) -> !any
  %2 = fir.convert %mask : (!mask) -> !any
  fir.call @_FortranAPack(%0, %1, %2, %none, %file, %line) : (!fir.ref<!any>, !any, !any, !any, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranAPack(%0, %1, %2, %1, %file, %line) : (!fir.ref<!any>, !any, !any, !any, !fir.ref<i8>, i32) -> ()
  return
}

// CHECK-LABEL: func.func @length_of_the_first_value
// CHECK: fir.allocmem
// CHECK: fir.call @_FortranAInitArrayConstructorVector
// CHECK-NEXT: return
func.func @length_of_the_first_value(%a: !fir.ref<!result>, %b: !fir.ref<!texts>, %flag: i1, %file: !fir.ref<i8>, %line: i32) {
  %first = fir.alloca !fir.array<10xi64>
  %second = fir.alloca !fir.array<10xi64>
  %0 = fir.convert %first : (!fir.ref<!fir.array<10xi64>>) -> !fir.llvm_ptr<i8>
  %1 = fir.convert %a : (!fir.ref<!result>) -> !fir.ref<!any>
  %2 = fir.convert %second : (!fir.ref<!fir.array<10xi64>>) -> !fir.llvm_ptr<i8>
  %3 = fir.convert %b : (!fir.ref<!texts>) -> !fir.ref<!any>
  fir.call @_FortranAInitArrayConstructorVector(%0, %1, %flag, %file, %line) : (!fir.llvm_ptr<i8>, !fir.ref<!any>, i1, !fir.ref<i8>, i32) -> ()
  fir.call @_FortranAInitArrayConstructorVector(%2, %3, %flag, %file, %line) : (!fir.llvm_ptr<i8>, !fir.ref<!any>, i1, !fir.ref<i8>, i32) -> ()
  return
}
