// RUN: opt --passes heap-arrays

// CHECK-LABEL: func.func @each_trip
// CHECK: %[[SLOT:.*]] = fir.alloca !fir.heap<!fir.array<?xf32>>
// CHECK: %[[NULL:.*]] = fir.zero_bits
// CHECK: fir.store %[[NULL]] to %[[SLOT]]
// CHECK: fir.alloca !fir.array<8xf32>
// CHECK: cf.br
// CHECK: %[[OLD:.*]] = fir.load %[[SLOT]]
// CHECK-NEXT: fir.freemem %[[OLD]]
// CHECK-NEXT: %[[NEW:.*]] = fir.allocmem !fir.array<?xf32>, %arg0
// CHECK-NEXT: fir.store %[[NEW]] to %[[SLOT]]
// CHECK: cf.cond_br
// CHECK: %[[LAST:.*]] = fir.load %[[SLOT]]
// CHECK-NEXT: fir.freemem %[[LAST]]
// CHECK-NEXT: return
func.func @each_trip(%n: index) {
  %fixed = fir.alloca !fir.array<8xf32>
  cf.br ^trip
^trip:
  %dynamic = fir.alloca !fir.array<?xf32>, %n
  %again = fir.call @fill(%fixed, %dynamic) : (!fir.ref<!fir.array<8xf32>>, !fir.ref<!fir.array<?xf32>>) -> i1
  cf.cond_br %again, ^trip, ^done
^done:
  return
}
func.func private @fill(!fir.ref<!fir.array<8xf32>>, !fir.ref<!fir.array<?xf32>>) -> i1
