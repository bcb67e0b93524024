// ABI attributes that the input states on a callee reach its calls, and a stated extension stands.
// RUN: compile --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func private @callee(!fir.ref<i64> {llvm.byval = i64, llvm.align = 16 : i64}, i8 {llvm.zeroext}) -> (i16 {llvm.zeroext})
  func.func @caller(%p: !fir.ref<i64>, %n: i8) -> i16 {
    // CHECK: call zeroext i16 @callee(ptr byval(i64) align 16 %{{.*}}, i8 zeroext %
    %0 = fir.call @callee(%p, %n) : (!fir.ref<i64>, i8) -> i16
    return %0 : i16
  }
}
