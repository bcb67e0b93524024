// A pass turns this into a call of the C library.
// REFUSE: compile --device-only --gpu-arch gfx90a
gpu.module @device {
  func.func @f(%x: f64) -> f64 {
    // CHECK: library_call.fir:[[@LINE+1]]:{{.*}}device code cannot call `erf`
    %0 = math.erf %x : f64
    return %0 : f64
  }
}
