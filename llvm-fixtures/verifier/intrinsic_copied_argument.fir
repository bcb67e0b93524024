// REFUSE: opt
// CHECK: :5:3: error: {{.*}}an intrinsic of LLVM takes no `llvm.byval`
func.func private @llvm.stackrestore.p0(!fir.ref<i8> {llvm.byval = i8})
func.func @f(%saved: !fir.ref<i8>) {
  fir.call @llvm.stackrestore.p0(%saved) : (!fir.ref<i8>) -> ()
  return
}
