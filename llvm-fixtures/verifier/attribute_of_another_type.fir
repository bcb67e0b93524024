// REFUSE: compile
// CHECK: :3:1: error: `f` has `llvm.noalias` on argument 1, whose type is `i32`
func.func private @f(!fir.ref<i32> {llvm.noalias}, i32 {llvm.noalias})
