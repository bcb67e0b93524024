// REFUSE: compile --emit llvm-ir
// CHECK: variadic.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}variadic functions are not supported
func.func private @printf(!fir.ref<i8>) -> i32 attributes {func.varargs = true}
