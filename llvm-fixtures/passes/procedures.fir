// RUN: opt --passes procedures --target x86_64-linux-gnu
// RUN-POWER: opt --passes procedures --target powerpc64le-linux-gnu
// RUN-LATE: opt --passes target-rewrite,procedures --target x86_64-linux-gnu
// REFUSE-S390X: opt --passes procedures --target s390x-linux-gnu

func.func private @inner(!fir.ref<tuple<i32>> {fir.host_assoc})

// CHECK: fir.alloca !fir.array<3xi64>
// CHECK: fir.call @llvm.init.trampoline(%[[BUFFER:[^,]*]],
// CHECK: %[[CODE:.*]] = fir.call @llvm.adjust.trampoline(%[[BUFFER]])
// CHECK: %[[TYPED:.*]] = fir.convert %[[CODE]]
// CHECK: fir.emboxproc %[[TYPED]] :
// POWER: fir.alloca !fir.array<6xi64>
// LATE: fir.call @llvm.init.trampoline(
// S390X: LLVM has no trampolines
func.func @host(%link: !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()> {
  %0 = fir.address_of(@inner) : (!fir.ref<tuple<i32>>) -> ()
  %1 = fir.emboxproc %0, %link : ((!fir.ref<tuple<i32>>) -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
  return %1 : !fir.boxproc<() -> ()>
}
