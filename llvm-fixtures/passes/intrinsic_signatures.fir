// RUN: opt --passes target-rewrite --target riscv64-linux-gnu
// No calling convention applies to an intrinsic of LLVM's: here, no `signext`.

// CHECK: func.func private @llvm.set.rounding(i32){{$}}
// CHECK: fir.call @llvm.set.rounding(%{{.*}}) : (i32) -> ()
func.func private @llvm.set.rounding(i32)

func.func @round(%mode: i32) {
  fir.call @llvm.set.rounding(%mode) : (i32) -> ()
  return
}
