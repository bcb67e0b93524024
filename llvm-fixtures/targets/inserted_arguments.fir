// A result's pointer, a split complex number, a length and the host link leave each attribute on
// its own argument.
// RUN-RISCV: compile --target riscv64-linux-gnu
// RUN-S390X: compile --target s390x-linux-gnu
// RUN-ARM: compile --target arm-linux-gnueabihf
// RISCV: declare void @inner(ptr sret(%big) align 8, double, double, ptr, i16 signext, ptr nest, i64)
// S390X: declare void @inner(ptr sret(%big) align 8, ptr, ptr, i16 signext, ptr nest, i64)
// ARM: declare void @inner(ptr sret(%big) align 8, [2 x double], ptr, i16 signext, ptr nest, i32)
!big = !fir.type<big{a:!fir.array<5xi64>}>
func.func private @inner(complex<f64>, !fir.boxchar<1>, i16, !fir.ref<tuple<i32>> {fir.host_assoc}) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
