// RUN: opt --passes procedures --target x86_64-linux-gnu
// RUN-LATE: opt --passes target-rewrite,procedures,closure-entries --target x86_64-linux-gnu
// RUN-S390X: opt --passes procedures,closure-entries --target s390x-linux-gnu
// RUN-ARM: opt --passes procedures,closure-entries --target arm-linux-gnueabihf
// REFUSE-SOFT: compile --target loongarch64-linux-gnu --float-abi soft

func.func private @take(!fir.boxproc<() -> ()>)

// An internal procedure puts its closures in the list that follows its host's tuple.
// CHECK-LABEL: func.func private @inner(
// CHECK: %[[WHOLE:.*]] = fir.convert %arg1 : {{.*}} -> !fir.ref<tuple<tuple<i32>, !fir.llvm_ptr<i8>>>
// CHECK: fir.coordinate_of %[[WHOLE]]
// CHECK: fir.call @firabi_open_closure(
// CHECK-NOT: firabi_close_closures
// CHECK: return
func.func private @inner(%x: f32, %link: !fir.ref<tuple<i32>> {fir.host_assoc}) attributes {fir.host_symbol = @host} {
  %0 = fir.address_of(@inner) : (f32, !fir.ref<tuple<i32>>) -> ()
  %1 = fir.emboxproc %0, %link : ((f32, !fir.ref<tuple<i32>>) -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
  fir.call @take(%1) : (!fir.boxproc<() -> ()>) -> ()
  return
}

// CHECK-LABEL: func.func @host(
// CHECK: fir.alloca tuple<tuple<i32>, !fir.llvm_ptr<i8>>
// CHECK: fir.call @inner(
// CHECK: fir.call @firabi_close_closures(
// CHECK-NEXT: return
func.func @host(%x: f32) {
  %link = fir.alloca tuple<i32>
  fir.call @inner(%x, %link) : (f32, !fir.ref<tuple<i32>>) -> ()
  return
}

// With a link from anywhere else, the closure lasts until the function that made it returns.
// CHECK-LABEL: func.func @other(
// CHECK: fir.alloca !fir.llvm_ptr<i8>
// CHECK: %[[CODE:.*]] = fir.call @firabi_open_closure(
// CHECK: %[[TYPED:.*]] = fir.convert %[[CODE]]
// CHECK: fir.emboxproc %[[TYPED]] :
// CHECK: fir.call @firabi_close_closures(
func.func @other(%link: !fir.ref<tuple<i32>>) {
  %0 = fir.address_of(@inner) : (f32, !fir.ref<tuple<i32>>) -> ()
  %1 = fir.emboxproc %0, %link : ((f32, !fir.ref<tuple<i32>>) -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
  fir.call @take(%1) : (!fir.boxproc<() -> ()>) -> ()
  return
}

// LATE: fir.global internal @innerXclosures
// LATE: func.func private @innerXclosure3(%arg0: f32)
// LATE: fir.call @inner(%arg0, %{{.*}}) {{.*}}llvm.nest
// S390X: func.func private @innerXclosure(%arg0: f32)
// S390X: fir.call @llvm.frameaddress.p0(
// ARM: func.func private @innerXclosure(%arg0: f64, %arg1: f32)
// SOFT: procedures.fir:18:{{.*}} with this ABI; move it to a module
