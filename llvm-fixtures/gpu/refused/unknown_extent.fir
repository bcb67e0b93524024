// The row length does not travel with the address.
// REFUSE: compile --device-only
gpu.module @device {
  func.func @f(%m: memref<?x?xf32>, %i: index) -> f32 {
    // CHECK: unknown_extent.fir:[[@LINE+1]]:{{.*}}a `memref` travels as a bare address
    %0 = memref.load %m[%i, %i] : memref<?x?xf32>
    return %0 : f32
  }
}
