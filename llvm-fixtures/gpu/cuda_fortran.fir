// CUDA Fortran's operations read and print, and its device code moves into a gpu.module.
// RUN-SYNTAX: opt
// RUN-PARTED: opt --passes gpu-device
// RUN-PTX: compile --device-only --emit asm -O2
// REFUSE-AMD: compile --device-only --gpu-arch gfx90a
!dim3 = !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
!reals = !fir.ref<!fir.array<?xf32>>
fir.global @_QM__fortran_builtinsE__builtin_threadidx : !dim3

// PARTED: func.func private @_QPk(
// PARTED: func.func @host(
// PARTED: gpu.launch_func @cuda_device_mod::@_QPk blocks in ({{.*}}) : i32 dynamic_shared_memory_size
// PARTED: gpu.module @cuda_device_mod
// PARTED: gpu.func @_QPk({{.*}}) workgroup(%{{.*}}: memref<64xi8, #gpu.address_space<workgroup>> {llvm.align = 8 : i64}) kernel
// PARTED: gpu.thread_id x
// PARTED: gpu.dynamic_shared_memory
// PTX: .visible .entry k_(
// PTX: %tid.x
// PTX: bar.sync
// PTX: membar.gl
// PTX: bar.warp.sync
func.func @_QPk(%x: !reals) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %thread = fir.address_of(@_QM__fortran_builtinsE__builtin_threadidx) : !fir.ref<!dim3>
  %at = fir.coordinate_of %thread, x : (!fir.ref<!dim3>) -> !fir.ref<i32>
  %me = fir.load %at : !fir.ref<i32>
  %any = fir.assumed_size_extent : index
  // SYNTAX: cuf.shared_memory !fir.array<8xf64> -> !fir.ref<!fir.array<8xf64>>
  // SYNTAX: cuf.shared_memory !fir.array<?xf32>, %{{.*}} : index {bindc_name = "rest"} -> !fir.ref
  %tile = cuf.shared_memory !fir.array<8xf64> -> !fir.ref<!fir.array<8xf64>>
  %rest = cuf.shared_memory !fir.array<?xf32>, %any : index {bindc_name = "rest"} -> !reals
  %mine = fir.coordinate_of %rest, %me : (!reals, i32) -> !fir.ref<f32>
  %zero = arith.constant 0.0 : f32
  fir.store %zero to %mine : !fir.ref<f32>
  nvvm.barrier0
  // AMD: cuda_fortran.fir:[[@LINE+1]]:3: error: `nvvm.memory.barrier` cannot run on amdgcn
  nvvm.memory.barrier <gpu>
  %lanes = nvvm.read.ptx.sreg.ntid.x : i32
  nvvm.bar.warp.sync %lanes : i32
  return
}

func.func @host(%h: !reals, %n: index, %1: i32) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  // SYNTAX: cuf.alloc !fir.array<?xf32>, %arg1 : index {data_attr = #cuf.cuda<device>} -> !fir.ref
  // SYNTAX: cuf.data_transfer %arg0 to %{{.*}}, %0 : !fir.shape<1> {transfer_kind
  // SYNTAX: cuf.kernel_launch @_QPk<<<%arg2, %arg2, %arg2, %arg2, %arg2, %arg2, %arg2>>>(%1) : (!fir.ref
  // SYNTAX: cuf.free %1 : !fir.ref<!fir.array<?xf32>> {data_attr
  %d = cuf.alloc !fir.array<?xf32>, %n : index {data_attr = #cuf.cuda<device>} -> !reals
  cuf.data_transfer %h to %d, %shape : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !reals, !reals
  cuf.kernel_launch @_QPk<<<%1, %1, %1, %1, %1, %1, %1>>>(%d) : (!reals)
  cuf.free %d : !reals {data_attr = #cuf.cuda<device>}
  return
}
