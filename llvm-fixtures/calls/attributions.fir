// Hidden lengths and split arguments go in front of a gpu.func's attributions, which keep their own
// attributes. The launch passes what the kernel now takes.
// RUN: opt --passes target-rewrite
!tile = memref<32xi64, #gpu.address_space<workgroup>>
!mine = memref<1xf32, #gpu.address_space<private>>
module attributes {gpu.container_module, llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  gpu.module @device {
    // CHECK: gpu.func @fill(%arg0: !fir.ref<!fir.char<1,?>> {test.name}, %arg1: f32, %arg2: i64)
    // CHECK-SAME: workgroup(%arg3: memref<32xi64, #gpu.address_space<workgroup>> {llvm.align = 16 : i64})
    // CHECK-SAME: private(%arg4: memref<1xf32, #gpu.address_space<private>> {test.mine}) kernel
    gpu.func @fill(%name: !fir.boxchar<1> {test.name}, %x: f32) workgroup(%tile: !tile {llvm.align = 16 : i64}) private(%mine: !mine {test.mine}) kernel {
      // CHECK: fir.emboxchar %arg0, %arg2
      %c0 = arith.constant 0 : index
      %length = fir.boxchar_len %name : (!fir.boxchar<1>) -> i64
      // CHECK: memref.store %{{.*}}, %arg3[
      memref.store %length, %tile[%c0] : !tile
      // CHECK: memref.store %arg1, %arg4[
      memref.store %x, %mine[%c0] : !mine
      gpu.return
    }
  }
  func.func @launch(%name: !fir.boxchar<1>, %x: f32, %n: index) {
    // CHECK: gpu.launch_func @device::@fill {{.*}} args(%{{.*}}#0 : !fir.ref<!fir.char<1,?>>, %arg1 : f32, %{{.*}}#1 : i64)
    gpu.launch_func @device::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%name : !fir.boxchar<1>, %x : f32)
    return
  }
}
