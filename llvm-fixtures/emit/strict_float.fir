// RUN: compile --strict-float --target x86_64-linux-gnu
// RUN-SPARC: compile --strict-float --target sparc64-linux-gnu
// RUN-RISCV: compile --strict-float --target riscv64-linux-gnu -O2 --emit asm
// RISCV: fcvt.w.d {{.*}}rmm

func.func private @llvm.lround.i32.f64(f64) -> i32
func.func private @other(f64) -> i32

// CHECK: define {{.*}}@quotient({{.*}} #[[STRICT:[0-9]+]]
// CHECK: constrained.fdiv.f64({{.*}}"round.dynamic", metadata !"fpexcept.strict")
// CHECK: call i32 @other({{.*}} #[[CALL:[0-9]+]]
// CHECK: load volatile double
// CHECK-NEXT: @llvm.lround.i32.f64
// CHECK-NEXT: store volatile i32
// CHECK-DAG: attributes #[[STRICT]] = { strictfp
// CHECK-DAG: attributes #[[CALL]] = { noinline strictfp }
// SPARC: load volatile double
// SPARC: fdiv double
// SPARC-NEXT: store volatile double
func.func @quotient(%x: f64, %y: f64) -> i32 {
  %0 = arith.divf %x, %y fastmath<fast> : f64
  %1 = fir.call @other(%0) : (f64) -> i32
  %2 = fir.call @llvm.lround.i32.f64(%0) : (f64) -> i32
  return %2 : i32
}
