// RUN: compile --emit llvm-ir --target x86_64-linux-gnu
// RUN-FIR: opt --passes target-rewrite --target x86_64-linux-gnu
// RUN-APPLE: compile --emit asm --target arm64-apple-darwin
!pair = !fir.type<pair{a:f64,b:i64}>
!large = !fir.type<large{a:!fir.array<4xi64>}>
// CHECK: declare i32 @printf(ptr, ...)
func.func private @printf(!fir.ref<i8>) -> i32 attributes {func.varargs = true}

// C's default promotions apply to the arguments after `...`.
// CHECK-LABEL: @promoted(
// CHECK-DAG: [[REAL:%.*]] = fpext float
// CHECK-DAG: [[SIGNED:%.*]] = sext i8
// CHECK-DAG: [[UNSIGNED:%.*]] = zext i16
// CHECK: call i32 (ptr, ...) @printf(ptr %0, double [[REAL]], i32 [[SIGNED]], i32 [[UNSIGNED]])
// APPLE-LABEL: _promoted:
// APPLE: str d0, [{{x[0-9]+|sp}}]
// APPLE: bl _printf
func.func @promoted(%format: !fir.ref<i8>, %real: f32, %signed: i8, %unsigned: ui16) {
  %0 = fir.call @printf(%format, %real, %signed, %unsigned) : (!fir.ref<i8>, f32, i8, ui16) -> i32
  return
}

// The result's pointer and the pieces of a record move the `...`.
// CHECK-LABEL: @indirect(
// CHECK: call void (ptr, double, i64, ...) %0(ptr sret({{.*}}) align 8 %{{.*}}, double %{{.*}}, i64 %{{.*}}, i32 %{{.*}})
// FIR: firabi.named_arguments = 3
func.func @indirect(%callee: (!pair, i32) -> !large, %pair: !pair, %extra: i32) {
  %0 = fir.call %callee(%pair, %extra) proc_attrs<bind_c> {firabi.named_arguments = 1} : (!pair, i32) -> !large
  return
}
