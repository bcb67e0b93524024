// flang extends narrow integers only under BIND(C). A plain Fortran procedure therefore extends what
// it sends, for C's sake, and assumes nothing of what it receives.
// RUN: compile --emit llvm-ir --target riscv64-linux-gnu
// CHECK: declare i32 @elsewhere_(i8 signext)
func.func private @_QPelsewhere(i8) -> i32
// CHECK: define signext i32 @_QMmPhere(i8 %0, ptr %1)
func.func @_QMmPhere(%n: i8, %p: (i8) -> i32) -> i32 {
  // CHECK: call i32 @elsewhere_(i8 signext %0)
  %0 = fir.call @_QPelsewhere(%n) : (i8) -> i32
  // CHECK: call signext i32 @_QMmPhere(i8 %0, ptr %1)
  %1 = fir.call @_QMmPhere(%n, %p) : (i8, (i8) -> i32) -> i32
  // CHECK: call i32 %1(i8 signext %0)
  %2 = fir.call %p(%n) : (i8) -> i32
  // CHECK: call signext i32 %1(i8 signext %0)
  %3 = fir.call %p(%n) proc_attrs<bind_c> : (i8) -> i32
  return %3 : i32
}
