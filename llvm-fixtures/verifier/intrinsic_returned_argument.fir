// REFUSE: opt
// CHECK: :3:1: error: {{.*}}has `llvm.returned` on argument 0, which is not of the result's type
func.func private @llvm.lround.i32.f64(f64 {llvm.returned}) -> i32
