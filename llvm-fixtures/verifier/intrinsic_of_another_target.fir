// RUN: compile --target x86_64-linux-gnu --emit llvm-ir -o -
// REFUSE-RISCV: compile --target riscv64-linux-gnu
// REFUSE-S390: compile --target s390x-linux-gnu
func.func private @llvm.set.rounding(i32)
func.func private @llvm.x86.rdtsc() -> i64
func.func @f(%mode: i32) -> i64 {
  // S390: :[[@LINE+1]]:3: error: {{.*}}LLVM has no `llvm.set.rounding` for s390x
  fir.call @llvm.set.rounding(%mode) : (i32) -> ()
  // CHECK: call i64 @llvm.x86.rdtsc()
  // RISCV: :[[@LINE+1]]:3: error: {{.*}}LLVM has no `llvm.x86.rdtsc` for riscv64
  %0 = fir.call @llvm.x86.rdtsc() : () -> i64
  return %0 : i64
}
