// Device code has the maths functions of the C library, and no others.
// REFUSE: compile --device-only --gpu-arch gfx90a
gpu.module @device {
  func.func private @rand() -> i32 attributes {fir.runtime}
  func.func @f() -> i32 {
    // CHECK: library_call.fir:[[@LINE+1]]:{{.*}}device code cannot call `rand`
    %0 = fir.call @rand() : () -> i32
    return %0 : i32
  }
}
