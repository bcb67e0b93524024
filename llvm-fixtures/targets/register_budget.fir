// On RISC-V a real beside an integer takes one register of each kind, while both kinds last.
// RUN: compile --target riscv64-linux-gnu
!mixed = !fir.type<mixed{a:f32,b:i32}>
!big = !fir.type<big{a:!fir.array<5xi64>}>
// CHECK: @last_integer_register(i64, i64, i64, i64, i64, i64, i64, float, i32)
func.func private @last_integer_register(i64, i64, i64, i64, i64, i64, i64, !mixed)
// CHECK: @result_took_it(ptr sret(%big) align 8, i64, i64, i64, i64, i64, i64, i64, i64)
func.func private @result_took_it(i64, i64, i64, i64, i64, i64, i64, !mixed) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
// The pair no longer fits, but the scalar after it takes the last register.
// CHECK: @one_real_left(double, double, double, double, double, double, double, [2 x i64], float, i32)
func.func private @one_real_left(f64, f64, f64, f64, f64, f64, f64, complex<f64>, !mixed)
// A `c_ptr` is a record of one integer to flang, but a pointer does not count as one.
!c_ptr = !fir.type<_QM__fortran_builtinsT__builtin_c_ptr{__address:i64}>
// CHECK: @beside_a_pointer([2 x i64])
func.func private @beside_a_pointer(!fir.type<pair{a:f32,p:!c_ptr}>)
