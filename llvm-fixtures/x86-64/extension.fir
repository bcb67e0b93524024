// Narrow integers are extended on declarations and on every call, as code built by clang expects.
// RUN: compile --emit llvm-ir
!narrow = (i8, i16, ui8, ui16, !fir.logical<1>, !fir.logical<2>, !fir.char<1>, i32) -> i8
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: declare signext i8 @narrow(i8 signext, i16 signext, i8 zeroext, i16 zeroext, i1 zeroext, i16 signext, i8 signext, i32)
  func.func private @narrow(i8, i16, ui8, ui16, !fir.logical<1>, !fir.logical<2>, !fir.char<1>, i32) -> i8
  // CHECK: declare zeroext i1 @truth()
  func.func private @truth() -> !fir.logical<1>
  func.func @user(%p: !narrow, %a: i8, %b: i16, %c: ui8, %d: ui16, %e: !fir.logical<1>, %f: !fir.logical<2>, %g: !fir.char<1>, %h: i32) {
    // CHECK: call signext i8 @narrow(i8 signext %1, i16 signext %2, i8 zeroext %3, i16 zeroext %4, i1 zeroext %{{.*}}, i16 signext %6, i8 signext %7, i32 %8)
    %0 = fir.call @narrow(%a, %b, %c, %d, %e, %f, %g, %h) : (i8, i16, ui8, ui16, !fir.logical<1>, !fir.logical<2>, !fir.char<1>, i32) -> i8
    // CHECK: call signext i8 %0(i8 signext %1, i16 signext %2, i8 zeroext %3, i16 zeroext %4, i1 zeroext %{{.*}}, i16 signext %6, i8 signext %7, i32 %8)
    %1 = fir.call %p(%a, %b, %c, %d, %e, %f, %g, %h) : (i8, i16, ui8, ui16, !fir.logical<1>, !fir.logical<2>, !fir.char<1>, i32) -> i8
    // CHECK: call zeroext i1 @truth()
    %2 = fir.call @truth() : () -> !fir.logical<1>
    return
  }
}
