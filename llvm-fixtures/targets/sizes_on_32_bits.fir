// flang prints 64-bit lengths for every target, where the runtime and C have a `size_t`.
// RUN: compile --target powerpc-linux-gnu
// CHECK: declare i32 @_FortranAIndex1(ptr, i32, ptr, i32, i1 zeroext)
// CHECK: declare zeroext i1 @_FortranAioInquireCharacter(ptr, i64, ptr, i32)
// CHECK: declare zeroext i1 @_FortranAioOutputInteger64(ptr, i64)
func.func private @_FortranAIndex1(!fir.ref<i8>, i64, !fir.ref<i8>, i64, i1) -> i64 attributes {fir.runtime}
func.func private @_FortranAioInquireCharacter(!fir.ref<i8>, i64, !fir.ref<i8>, i64) -> i1 attributes {fir.runtime}
func.func private @_FortranAioOutputInteger64(!fir.ref<i8>, i64) -> i1 attributes {fir.runtime}
// CHECK: define i64 @find(ptr %0, i32 %1)
func.func @find(%text: !fir.ref<i8>, %length: index) -> i64 {
  %false = arith.constant false
  %0 = fir.convert %length : (index) -> i64
  // CHECK: %[[AT:[0-9]+]] = call i32 @_FortranAIndex1(ptr %0, i32 %{{[0-9]+}}, ptr %0, i32 %
  // CHECK: sext i32 %[[AT]] to i64
  %1 = fir.call @_FortranAIndex1(%text, %0, %text, %0, %false) : (!fir.ref<i8>, i64, !fir.ref<i8>, i64, i1) -> i64
  return %1 : i64
}
