// LLVM would abort on this, or take a rough approximation.
// REFUSE: compile --device-only
gpu.module @device {
  func.func @f(%x: f16) -> f16 {
    // CHECK: maths.fir:[[@LINE+1]]:{{.*}}`math.sin` cannot run on nvptx64
    %0 = math.sin %x : f16
    return %0 : f16
  }
}
