// The record travels in a register of its own kind, which cannot be `noalias`.
// REFUSE: opt --passes target-rewrite --target x86_64-linux-gnu
// CHECK: :4:1: error: rewritten for this target, `f` has `llvm.noalias` on argument 0, whose type is `f64`
func.func private @f(!fir.type<t{x:f64}> {llvm.noalias})
