// `byval` is a copy, unless the callee could not tell it from the original.
// RUN: opt --passes inline --inline all --target x86_64-unknown-linux-gnu
// RUN-I686: opt --passes inline --inline all --target i686-unknown-linux-gnu

!pair = !fir.type<pair{a:i8,b:i64}>
!huge = !fir.array<1073741825xi64>
fir.global @shared : i64
func.func private @unknown()

func.func private @reads(%p: !fir.ref<!pair> {llvm.byval = !pair}) -> i64 {
  %0 = fir.coordinate_of %p, b : (!fir.ref<!pair>) -> !fir.ref<i64>
  %1 = fir.load %0 : !fir.ref<i64>
  return %1 : i64
}
func.func private @wants_alignment(%p: !fir.ref<i64> {llvm.byval = i64, llvm.align = 64 : i64}) -> i64 {
  %0 = fir.load %p : !fir.ref<i64>
  return %0 : i64
}
func.func private @writes_it(%p: !fir.ref<i64> {llvm.byval = i64}, %x: i64) {
  fir.store %x to %p : !fir.ref<i64>
  return
}
func.func private @writes_a_global(%p: !fir.ref<i64> {llvm.byval = i64}, %x: i64) {
  %0 = fir.address_of(@shared) : !fir.ref<i64>
  fir.store %x to %0 : !fir.ref<i64>
  return
}
func.func private @writes_another(%p: !fir.ref<i64> {llvm.byval = i64}, %q: !fir.ref<i64>, %x: i64) {
  fir.store %x to %q : !fir.ref<i64>
  return
}
func.func private @calls(%p: !fir.ref<i64> {llvm.byval = i64}) {
  fir.call @unknown() : () -> ()
  return
}
func.func private @takes_its_address(%p: !fir.ref<i64> {llvm.byval = i64}) -> i64 {
  %0 = fir.convert %p : (!fir.ref<i64>) -> i64
  return %0 : i64
}
func.func private @takes_much(%p: !fir.ref<!huge> {llvm.byval = !huge}) {
  return
}

// CHECK-LABEL: func.func @dropped(
// CHECK-NEXT: %[[ORIGINAL:.*]] = fir.alloca
// CHECK-NEXT: fir.coordinate_of %[[ORIGINAL]], b
func.func @dropped() -> i64 {
  %0 = fir.alloca !pair
  %1 = fir.call @reads(%0) : (!fir.ref<!pair>) -> i64
  return %1 : i64
}

// CHECK-LABEL: func.func @alignment_unknown(
// CHECK-SAME: %[[ORIGINAL:[a-z0-9]*]]:
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca !fir.type<pair{{.*}}firabi.align = 8
// CHECK: llvm.intr.lifetime.start
// CHECK-NEXT: %[[SIZE:.*]] = arith.constant 16 : i64
// CHECK-NEXT: %[[TO:.*]] = fir.convert %[[COPY]]
// CHECK-NEXT: %[[FROM:.*]] = fir.convert %[[ORIGINAL]]
// CHECK-NEXT: llvm.intr.memcpy"(%[[TO]], %[[FROM]], %[[SIZE]])
// CHECK-NEXT: fir.coordinate_of %[[COPY]], b
// CHECK: llvm.intr.lifetime.end
// I686-LABEL: func.func @alignment_unknown(
// I686-NEXT: firabi.align = 4
// I686: arith.constant 12 : i64
func.func @alignment_unknown(%p: !fir.ref<!pair>) -> i64 {
  %0 = fir.call @reads(%p) : (!fir.ref<!pair>) -> i64
  return %0 : i64
}

// CHECK-LABEL: func.func @alignment_too_low(
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca i64 {firabi.align = 64
// CHECK: llvm.intr.memcpy
// CHECK-NEXT: fir.load %[[COPY]]
func.func @alignment_too_low() -> i64 {
  %0 = fir.alloca i64
  %1 = fir.call @wants_alignment(%0) : (!fir.ref<i64>) -> i64
  return %1 : i64
}

// CHECK-LABEL: func.func @kept(
// CHECK-COUNT-5: llvm.intr.memcpy
func.func @kept(%x: i64) {
  %0 = fir.alloca i64
  fir.call @writes_it(%0, %x) : (!fir.ref<i64>, i64) -> ()
  fir.call @writes_a_global(%0, %x) : (!fir.ref<i64>, i64) -> ()
  fir.call @writes_another(%0, %0, %x) : (!fir.ref<i64>, !fir.ref<i64>, i64) -> ()
  fir.call @calls(%0) : (!fir.ref<i64>) -> ()
  %1 = fir.call @takes_its_address(%0) : (!fir.ref<i64>) -> i64
  return
}

// CHECK-LABEL: func.func @over_32_bits(
// CHECK: arith.constant 8589934600 : i64
func.func @over_32_bits(%p: !fir.ref<!huge>) {
  fir.call @takes_much(%p) : (!fir.ref<!huge>) -> ()
  return
}
