// The device follows its own ABI, not the host's, and attributions become memory in its address spaces.
// RUN-FIR: opt --passes target-rewrite
// RUN-NVIDIA: compile --device-only
// RUN-PTX: compile --device-only --emit asm --gpu-arch sm_90
// RUN-AMD: compile --device-only --gpu-arch gfx90a
// RUN-HOST: compile
// RUN-LOWERED: opt --passes gpu-memory,complex,control-flow,heap,external-names,gpu-launches
// REFUSE-EMBED: compile --gpu-arch gfx90a
// REFUSE-CHIP: compile --device-only --gpu-arch sm_1
// REFUSE-VENDOR: compile --device-only --gpu-arch x86-64
!pair = !fir.type<pair{n:i32,x:f32}>
!tile = memref<32xi64, #gpu.address_space<workgroup>>
!mine = memref<1xf32, #gpu.address_space<private>>
module attributes {gpu.container_module, llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // PTX: .target sm_90
  // EMBED: attributions.fir:[[@LINE+3]]:3: error: a host object can hold only NVIDIA's code
  // CHIP: LLVM has no CPU 'sm_1'
  // VENDOR: `x86-64` is not a GPU
  gpu.module @device [#nvvm.target<chip = "sm_80">] {
    // NVIDIA: @__shared0_fill_ = internal addrspace(3) global [256 x i8] undef, align 32
    // NVIDIA: define { double, double } @square(ptr byval({ double, double }) align 8 %0)
    // AMD: @__shared0_fill_ = internal addrspace(3) global [256 x i8] undef, align 32
    // AMD: define { double, double } @square(double %0, double %1)
    func.func @square(%z: complex<f64>) -> complex<f64> {
      %0 = fir.mulc %z, %z : complex<f64>
      return %0 : complex<f64>
    }
    // FIR: gpu.func @_QPfill({{.*}}llvm.byval = complex<f64>{{.*}}, %arg4: i64) workgroup(%arg5: {{.*}} {llvm.align = 32 : i64}) private(%arg6:
    // NVIDIA: define ptx_kernel void @fill_(ptr %0, ptr byval({ double, double }) align 8 %1, ptr byval(%pair) align 4 %2, ptr %3, i64 %4)
    // NVIDIA: alloca [1 x float], align 4
    // AMD: define amdgpu_kernel void @fill_(ptr %0, ptr addrspace(4) byref({ double, double }) align 8 %1, ptr addrspace(4) byref(%pair) align 4 %2, ptr %3, i64 %4)
    // AMD: alloca [1 x float], align 4, addrspace(5)
    // PTX: .visible .entry fill_(
    // PTX: .param .align 8 .b8 fill__param_1[16]
    // PTX: .shared .align 32 .b8 __shared0_fill_[256]
    gpu.func @_QPfill(%name: !fir.boxchar<1>, %z: complex<f64>, %p: !pair, %out: !fir.ref<complex<f64>>)
        workgroup(%tile: !tile {llvm.align = 32}) private(%mine: !mine) kernel {
      %thread = gpu.thread_id x
      %length = fir.boxchar_len %name : (!fir.boxchar<1>) -> i64
      memref.store %length, %tile[%thread] : !tile
      %x = fir.extract_value %p, [1 : index] : (!pair) -> f32
      memref.store %x, %mine[%thread] : !mine
      %squared = fir.call @square(%z) : (complex<f64>) -> complex<f64>
      fir.store %squared to %out : !fir.ref<complex<f64>>
      gpu.return
    }
  }
  // NVIDIA: attributes #0 = { convergent

  // HOST-DAG: @__firabi_image_device = internal constant {{.*}}.visible .entry fill_(
  // HOST-DAG: @__firabi_device_device.fill_.name = internal constant [6 x i8] c"fill_\00"
  // HOST: define void @launch(ptr %0, double %1, double %2, i64 %3, ptr %4, i64 %5)
  // HOST: call void @firabi_cuda_launch(
  // LOWERED-NOT: gpu.launch_func
  // LOWERED: fir.address_of(@__firabi_device_device.fill_)
  func.func @launch(%name: !fir.boxchar<1>, %z: complex<f64>, %p: !pair, %out: !fir.ref<complex<f64>>) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @device::@_QPfill blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%name : !fir.boxchar<1>, %z : complex<f64>, %p : !pair, %out : !fir.ref<complex<f64>>)
    return
  }
}
