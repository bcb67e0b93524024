// With flang's own modules a `c_ptr` has 64 bits. On a 32-bit target it can still be a result.
// RUN-WIDE: compile --target powerpc64-linux-gnu
// REFUSE: compile --target powerpc-linux-gnu
// WIDE: declare ptr @give()
// WIDE: declare void @take(ptr)
!c_ptr = !fir.type<_QM__fortran_builtinsT__builtin_c_ptr{__address:i64}>
func.func private @give() -> !c_ptr
// CHECK: wide_c_pointer.fir:[[@LINE+1]]:1: error: {{.*}} holds a `c_ptr` or `c_funptr` of 64 bits
func.func private @take(!fir.ref<!fir.type<holder{p:!c_ptr,i:i32}>>)
