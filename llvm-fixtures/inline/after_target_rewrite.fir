// A large record by value and as a result, inlined after the target has decided how it travels.
// RUN: opt --passes target-rewrite,inline --inline all --target x86_64-unknown-linux-gnu
// RUN-ARM: opt --passes target-rewrite,inline --inline all --target aarch64-unknown-linux-gnu

!big = !fir.type<big{v:!fir.array<6xi64>}>
fir.global @shared : !big

func.func private @exchange(%new: !big) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
  %0 = fir.address_of(@shared) : !fir.ref<!big>
  %old = fir.load %0 : !fir.ref<!big>
  fir.store %new to %0 : !fir.ref<!big>
  return %old : !big
}

// x86-64 passes it `byval`, which becomes a copy. `sret` is the caller's own storage.
// CHECK-LABEL: func.func @caller(
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca !fir.type<big
// CHECK: %[[ARGUMENT:.*]] = fir.alloca !fir.type<big
// CHECK: %[[RESULT:.*]] = fir.alloca !fir.type<big
// CHECK: llvm.intr.memcpy
// CHECK: fir.load %[[COPY]]
// CHECK: fir.store %{{.*}} to %[[RESULT]]
// CHECK: fir.load %[[RESULT]]
// CHECK-NOT: fir.call

// AArch64 passes a pointer to a copy that the caller has made: it stays, and no other is added.
// ARM-LABEL: func.func @caller(
// ARM: %[[COPY:.*]] = fir.alloca !fir.type<big
// ARM-NEXT: fir.store %{{.*}} to %[[COPY]]
// ARM-NEXT: %[[RESULT:.*]] = fir.alloca !fir.type<big
// ARM-NEXT: fir.load %[[COPY]]
// ARM: fir.store %{{.*}} to %[[RESULT]]
// ARM-NOT: fir.call
func.func @caller(%p: !fir.ref<!big>) {
  %0 = fir.load %p : !fir.ref<!big>
  %1 = fir.call @exchange(%0) proc_attrs<bind_c> : (!big) -> !big
  fir.store %1 to %p : !fir.ref<!big>
  return
}
