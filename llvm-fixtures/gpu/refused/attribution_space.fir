// A workgroup attribution lies in workgroup memory.
// REFUSE: opt
gpu.module @device {
  // CHECK: attribution_space.fir:[[@LINE+1]]:{{.*}}not a `memref` of fixed size in workgroup memory
  gpu.func @k() workgroup(%m: memref<4xf32, #gpu.address_space<private>>) kernel { gpu.return }
}
