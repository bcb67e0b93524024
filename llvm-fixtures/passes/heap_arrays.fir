// RUN: opt -O1 --passes heap-arrays
// RUN-BARE: opt --passes heap-arrays --target wasm32-unknown-unknown
// BARE-NOT: fir.allocmem

!some = !fir.array<?xf32>
// These passes would remove the variables that nothing uses.
module attributes {firabi.passes = ["dead-code", "small-temporaries"]} {
func.func private @fill(!fir.ref<!fir.array<8xf32>>, !fir.ref<!some>) -> i1

// The callee is unknown, so this may recurse.
// CHECK-LABEL: func.func @each_iteration
// CHECK: %[[HOLDER:.*]] = fir.alloca !fir.heap<i8>
// CHECK: fir.alloca !fir.array<8xf32>
// CHECK: cf.br
// CHECK: fir.load %[[HOLDER]]
// CHECK: fir.freemem
// CHECK-NEXT: fir.allocmem !fir.array<?xf32>, %arg0
// CHECK: fir.store %{{.*}} to %[[HOLDER]]
// CHECK: cf.cond_br
// CHECK: fir.load %[[HOLDER]]
// CHECK: fir.freemem
// CHECK: return
func.func @each_iteration(%n: index) {
  %fixed = fir.alloca !fir.array<8xf32>
  cf.br ^loop
^loop:
  %dynamic = fir.alloca !some, %n
  %again = fir.call @fill(%fixed, %dynamic) : (!fir.ref<!fir.array<8xf32>>, !fir.ref<!some>) -> i1
  cf.cond_br %again, ^loop, ^done
^done:
  return
}

// CHECK-LABEL: func.func @leaf
// CHECK: fir.alloca !fir.array<65536xi8>
// CHECK: fir.allocmem !fir.array<65537xi8>
// CHECK: arith.constant 65536 : index
// CHECK: cf.cond_br
// CHECK: fir.alloca !fir.array<?xi8>
// CHECK: fir.allocmem !fir.array<?xf32>, %arg0
// CHECK: fir.freemem
// CHECK: llvm.intr.stackrestore
// CHECK-COUNT-2: fir.freemem
// CHECK: return
func.func @leaf(%n: index) {
  %stays = fir.alloca !fir.array<65536xi8>
  %moves = fir.alloca !fir.array<65537xi8>
  %top = llvm.intr.stacksave : !llvm.ptr
  %dynamic = fir.alloca !some, %n
  llvm.intr.stackrestore %top : !llvm.ptr
  return
}
}
