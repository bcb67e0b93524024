// A fixed interface of a variadic function works on x86-64 as it is, and elsewhere with the flag.
// RUN: compile -O2 --emit asm --target x86_64-linux-gnu
// RUN-FLAG: compile --emit llvm-ir --target riscv64-linux-gnu --variadic printf
// REFUSE-FEW: compile --variadic printf:3
// REFUSE-DEFINED: compile --variadic report:1

// FLAG: call signext i32 (ptr, ...) @printf(ptr %0, double %1)
// FEW: :[[@LINE+1]]:{{[0-9]+}}: error: `printf` is said to be variadic after 3 of its arguments, but its interface has only 2
func.func private @printf(!fir.ref<i8>, f64) -> i32 attributes {fir.bindc_name = "printf"}
func.func private @cos(f64) -> f64 attributes {fir.bindc_name = "cos"}

// CHECK-LABEL: report:
// CHECK: movb $1, %al
// CHECK-NEXT: printf
// DEFINED: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}, but it is defined here without `...`
func.func @report(%format: !fir.ref<i8>, %real: f64) {
  %0 = fir.call @printf(%format, %real) proc_attrs<bind_c> : (!fir.ref<i8>, f64) -> i32
  return
}

// LLVM still knows the library's functions.
// CHECK-LABEL: folded:
// CHECK-NOT: cos
// CHECK: retq
func.func @folded() -> f64 {
  %zero = arith.constant 0.0 : f64
  %0 = fir.call @cos(%zero) proc_attrs<bind_c> : (f64) -> f64
  return %0 : f64
}
