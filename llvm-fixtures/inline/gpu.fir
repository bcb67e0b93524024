// GPU operations are legal to inline. Kernels are not, and no call crosses a module's boundary.
// RUN: opt --passes inline --inline all --target x86_64-unknown-linux-gnu

module attributes {gpu.container_module} {
  gpu.module @device [#nvvm.target<chip = "sm_80">] {
    func.func private @lane() -> index {
      %0 = gpu.thread_id x
      gpu.barrier
      return %0 : index
    }
    func.func private @on_both_sides()

    // CHECK-LABEL: gpu.func @kernel(
    // CHECK-NEXT: gpu.thread_id x
    // CHECK-NEXT: gpu.barrier
    // CHECK-NEXT: fir.call @on_both_sides
    gpu.func @kernel() kernel {
      %0 = fir.call @lane() : () -> index
      fir.call @on_both_sides() : () -> ()
      gpu.return
    }
    gpu.func @square(%x: i32) -> i32 {
      %0 = arith.muli %x, %x : i32
      gpu.return %0 : i32
    }
    gpu.func @with_memory() workgroup(%tile: memref<32xi64, #gpu.address_space<workgroup>>) {
      gpu.return
    }

    // CHECK-LABEL: func.func @calls_gpu_functions(
    // CHECK-NEXT: arith.muli
    // CHECK-NEXT: fir.call @kernel
    // CHECK-NEXT: fir.call @with_memory
    func.func @calls_gpu_functions(%x: i32) {
      %0 = fir.call @square(%x) : (i32) -> i32
      fir.call @kernel() : () -> ()
      fir.call @with_memory() : () -> ()
      return
    }
  }

  func.func @on_both_sides() { return }
  func.func private @allocates(%n: index) -> memref<?xf32> {
    %0 = gpu.alloc (%n) : memref<?xf32>
    return %0 : memref<?xf32>
  }
  func.func private @launches(%n: index) {
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  func.func private @device_only(%x: index) attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
    %0 = fir.alloca index
    fir.store %x to %0 : !fir.ref<index>
    return
  }

  // CHECK-LABEL: func.func @host(
  // CHECK-NEXT: gpu.alloc
  // CHECK-NEXT: gpu.launch_func @device::@kernel
  // Each thread has its own slot, so that stays inside the launch.
  // CHECK-NEXT: gpu.launch blocks
  // CHECK-NEXT: %[[SLOT:.*]] = fir.alloca index
  // CHECK-NEXT: fir.call @launches
  // CHECK: fir.store %{{.*}} to %[[SLOT]]
  func.func @host(%n: index) {
    %0 = fir.call @allocates(%n) : (index) -> memref<?xf32>
    fir.call @launches(%n) : (index) -> ()
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      fir.call @launches(%n) : (index) -> ()
      fir.call @device_only(%tx) : (index) -> ()
      gpu.terminator
    }
    gpu.dealloc %0 : memref<?xf32>
    return
  }
}
