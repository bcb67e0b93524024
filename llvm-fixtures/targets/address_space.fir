// REFUSE: compile --target sparc64-linux-gnu
// CHECK: :3:1: error: sparc64{{.*}} has no address space 3
func.func @f(%p: !llvm.ptr<3>) -> !llvm.ptr {
  %0 = fir.convert %p : (!llvm.ptr<3>) -> !llvm.ptr
  return %0 : !llvm.ptr
}
