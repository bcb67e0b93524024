// REFUSE: compile
// CHECK: :5:3: error: {{.*}}LLVM has no `llvm.nonsense`
func.func private @llvm.nonsense(f32)
func.func @f(%x: f32, %i: i32) {
  fir.call @llvm.nonsense(%x) : (f32) -> ()
  return
}
