// REFUSE: compile
// CHECK: :5:3: error: {{.*}}immarg operand has non-immediate parameter
func.func private @llvm.is.fpclass.f32(f32, i32) -> i1
func.func @f(%x: f32, %i: i32) {
  fir.call @llvm.is.fpclass.f32(%x, %i) : (f32, i32) -> i1
  return
}
