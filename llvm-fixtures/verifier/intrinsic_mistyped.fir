// REFUSE: compile
// CHECK: :5:3: error: {{.*}}LLVM refuses this `llvm.sqrt.f32`
func.func private @llvm.sqrt.f32(f32) -> i32
func.func @f(%x: f32, %i: i32) {
  fir.call @llvm.sqrt.f32(%x) : (f32) -> i32
  return
}
