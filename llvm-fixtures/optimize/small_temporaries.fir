// RUN: opt -O2 --passes small-temporaries
!some = !fir.array<?xf64>
func.func private @use(!fir.heap<!some>) attributes {fir.runtime}
func.func private @elsewhere()

// CHECK-LABEL: func.func @known_size
// CHECK: fir.alloca !fir.array<24xi8>
// CHECK-NOT: fir.allocmem
// CHECK-NOT: fir.freemem
// CHECK: return
func.func @known_size() {
  %c3 = arith.constant 3 : index
  %0 = fir.allocmem !some, %c3
  fir.call @use(%0) : (!fir.heap<!some>) -> ()
  fir.freemem %0 : !fir.heap<!some>
  return
}

// CHECK-LABEL: func.func @unknown_size
// CHECK: fir.alloca !fir.array<1024xi8>
// CHECK: %[[MOST:.*]] = arith.constant 1024 : i64
// CHECK: %[[FITS:.*]] = arith.cmpi ule, %{{.*}}, %[[MOST]]
// CHECK: cf.cond_br %[[FITS]]
// CHECK: fir.allocmem
// CHECK: cf.cond_br %[[FITS]]
// CHECK: fir.freemem
func.func @unknown_size(%n: index) {
  %0 = fir.allocmem !some, %n
  fir.call @use(%0) : (!fir.heap<!some>) -> ()
  fir.freemem %0 : !fir.heap<!some>
  return
}

// CHECK-LABEL: func.func @recursive
// CHECK-NEXT: fir.allocmem
func.func @recursive(%n: index) {
  %0 = fir.allocmem !some, %n
  fir.call @recursive(%n) : (index) -> ()
  fir.freemem %0 : !fir.heap<!some>
  return
}

// The third finds no room, but the fourth can share the place of the first.
// CHECK-LABEL: func.func @may_recurse_through_another_file
// CHECK-COUNT-2: fir.alloca !fir.array<64xi8>
// CHECK-NOT: fir.alloca
// CHECK: fir.call @elsewhere
// CHECK: fir.alloca !fir.array<64xi8>
func.func @may_recurse_through_another_file(%n: index) {
  %0 = fir.allocmem !some, %n
  %1 = fir.allocmem !some, %n
  %2 = fir.allocmem !some, %n
  fir.call @elsewhere() : () -> ()
  fir.freemem %0 : !fir.heap<!some>
  fir.freemem %1 : !fir.heap<!some>
  fir.freemem %2 : !fir.heap<!some>
  %3 = fir.allocmem !some, %n
  fir.freemem %3 : !fir.heap<!some>
  return
}

// The first is large, the second comes from an `allocate`, and the third may outlive the function.
// CHECK-LABEL: func.func @left_alone
// CHECK-NOT: fir.alloca
func.func @left_alone(%n: index, %is_kept: i1) {
  %many = arith.constant 1000 : index
  %0 = fir.allocmem !some, %many
  fir.freemem %0 : !fir.heap<!some>
  %1 = fir.allocmem !some, %n {fir.must_be_heap = true}
  fir.freemem %1 : !fir.heap<!some>
  %2 = fir.allocmem !some, %n
  fir.call @use(%2) : (!fir.heap<!some>) -> ()
  cf.cond_br %is_kept, ^done, ^free
^free:
  fir.freemem %2 : !fir.heap<!some>
  cf.br ^done
^done:
  return
}
