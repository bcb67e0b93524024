// RUN: opt --passes characters
// RUN-LATE: compile --passes control-flow,target-rewrite,characters --emit llvm-ir -o -

// CHECK: fir.do_loop
// CHECK: arith.extui %{{.*}} : i8 to i32
// CHECK: fir.do_loop
// CHECK: fir.convert %{{.*}} : (i32) -> i8
// LATE: zext i8 %{{.*}} to i32
// LATE: trunc i32 %{{.*}} to i8
func.func @there_and_back(%narrow: !fir.ref<!fir.char<1,?>>, %wide: !fir.ref<!fir.char<4,?>>, %n: i32) {
  fir.char_convert %narrow for %n to %wide : !fir.ref<!fir.char<1,?>>, i32, !fir.ref<!fir.char<4,?>>
  fir.char_convert %wide for %n to %narrow : !fir.ref<!fir.char<4,?>>, i32, !fir.ref<!fir.char<1,?>>
  return
}
