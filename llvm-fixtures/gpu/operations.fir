// Each operation of device code, on both vendors' GPUs.
// RUN-FIR: opt --passes gpu-memory
// RUN-NVIDIA: compile --device-only
// RUN-AMD: compile --device-only --gpu-arch gfx90a
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!rows = memref<?x4xf32, #gpu.address_space<workgroup>>
!odd = !fir.type<odd<{a:i8,b:f64,c:i16}>>
module attributes {gpu.container_module} {
  gpu.module @device {
    // NVIDIA: @__firabi_dynamic_shared = external addrspace(3) global [0 x i8], align 16
    // NVIDIA: define %{{.*}} @packed(ptr byval(%odd) align 1 %0)
    // AMD: define %{{.*}} @packed(i8 %0, double %1, i16 %2)
    func.func @packed(%x: !odd) -> !odd attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
      return %x : !odd
    }

    gpu.func @portable(%out: !fir.ref<f32>, %x: f32, %n: i32) kernel {
      // NVIDIA: @llvm.nvvm.read.ptx.sreg.tid.x()
      // NVIDIA: @llvm.nvvm.read.ptx.sreg.ctaid.y()
      // NVIDIA: @llvm.nvvm.read.ptx.sreg.ntid.z()
      // NVIDIA: @llvm.nvvm.read.ptx.sreg.nctaid.y()
      // AMD: @llvm.amdgcn.workitem.id.x()
      // AMD: @llvm.amdgcn.workgroup.id.y()
      // AMD: getelementptr inbounds i8, ptr addrspace(4) %{{.*}}, i64 16
      // AMD-NEXT: load i16
      // AMD: getelementptr inbounds i8, ptr addrspace(4) %{{.*}}, i64 4
      // AMD-NEXT: load i32
      %thread = gpu.thread_id x
      %block = gpu.block_id y
      %threads = gpu.block_dim z
      %blocks = gpu.grid_dim y

      // FIR-NOT: memref.view
      // FIR: arith.muli
      // FIR: arith.addi
      // FIR: fir.coordinate_of
      // FIR: fir.store %arg1
      %bytes = gpu.dynamic_shared_memory : !bytes
      %rows = memref.view %bytes[%threads][%blocks] : !bytes to !rows
      memref.store %x, %rows[%block, %thread] : !rows

      // NVIDIA: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
      // AMD: fence syncscope("workgroup") release
      // AMD-NEXT: @llvm.amdgcn.s.barrier()
      // AMD-NEXT: fence syncscope("workgroup") acquire
      gpu.barrier

      // An automatic array, and a power that LLVM would leave to a library.
      // NVIDIA: call float @__firabi_power_f32_i32(
      %scratch = memref.alloca(%blocks) : memref<?xf32>
      %power = math.fpowi %x, %n : f32, i32
      memref.store %power, %scratch[%block] : memref<?xf32>
      %kept = memref.load %scratch[%thread] : memref<?xf32>
      %root = math.sqrt %kept : f32

      // NVIDIA: atomicrmw fadd ptr %0, float %{{.*}} seq_cst
      %address = fir.convert %out : (!fir.ref<f32>) -> !llvm.ptr
      %old = llvm.atomicrmw fadd %address, %root seq_cst : !llvm.ptr, f32
      gpu.return
    }
  }
}
