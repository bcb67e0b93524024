// An intrinsic's calls are not rewritten, so they need not repeat its extensions.
// RUN: compile --verify-each --emit llvm-ir -o -
// CHECK: call i16 @llvm.ctpop.i16(i16 %
func.func private @llvm.ctpop.i16(i16 {llvm.signext}) -> (i16 {llvm.zeroext})
func.func @f(%n: i16) -> i16 {
  %0 = fir.call @llvm.ctpop.i16(%n) : (i16) -> i16
  return %0 : i16
}
