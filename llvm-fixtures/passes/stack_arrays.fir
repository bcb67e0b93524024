// RUN: opt --passes stack-arrays --target wasm32-unknown-unknown
// RUN-HOSTED: opt --passes stack-arrays

!array = !fir.array<?xf32>

// CHECK-LABEL: func.func @freed_on_both_paths(
// CHECK: fir.alloca !fir.array<?xf32>
// CHECK-NOT: fir.freemem
// With a heap to fall back on, the slot has a fixed size.
// HOSTED: fir.alloca !fir.array<16384xi8>
// HOSTED: cf.cond_br
// HOSTED: fir.allocmem
func.func @freed_on_both_paths(%n: index, %which: i1) {
  %0 = fir.allocmem !array, %n
  fir.if %which {
    fir.freemem %0 : !fir.heap<!array>
  } else {
    %1 = fir.convert %0 : (!fir.heap<!array>) -> !fir.heap<i8>
    fir.freemem %1 : !fir.heap<i8>
  }
  return
}

// CHECK-LABEL: func.func @freed_on_one_path(
// CHECK: fir.allocmem
// CHECK: fir.freemem
func.func @freed_on_one_path(%n: index, %which: i1) {
  %0 = fir.allocmem !array, %n
  fir.if %which {
    fir.freemem %0 : !fir.heap<!array>
  }
  return
}

// CHECK-LABEL: func.func @allocated_again_first(
// CHECK: fir.allocmem
// CHECK: fir.freemem
func.func @allocated_again_first(%n: index, %again: i1) {
  cf.br ^loop
^loop:
  %0 = fir.allocmem !array, %n
  cf.cond_br %again, ^loop, ^done
^done:
  fir.freemem %0 : !fir.heap<!array>
  return
}

// CHECK-LABEL: func.func @allocatable(
// CHECK: fir.allocmem
// CHECK: fir.freemem
func.func @allocatable(%n: index) {
  %0 = fir.allocmem !array, %n {fir.must_be_heap = true}
  fir.freemem %0 : !fir.heap<!array>
  return
}
