// Fortran's own results, as flang has them.
// RUN: compile --emit llvm-ir
!pair = !fir.type<_QMmTpair{a:i32,b:i32}>
!c_ptr = !fir.type<_QM__fortran_builtinsT__builtin_c_ptr{__address:i64}>
!vector = !fir.array<?xf32>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // A record without BIND(C) is a leading pointer with no sret, however small it is.
  // CHECK-DAG: declare void @record(ptr, i32)
  func.func private @record(i32) -> !pair
  // CHECK-DAG: declare i64 @c_record(i32)
  func.func private @c_record(i32) -> !pair attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  // CHECK-DAG: declare ptr @pointer()
  func.func private @pointer() -> !c_ptr
  // CHECK-DAG: declare void @allocatable(ptr)
  func.func private @allocatable() -> !fir.box<!fir.heap<!vector>>
  // The result's address and length come first, and the argument's length last.
  // CHECK-DAG: declare { ptr, i64 } @string(ptr, i64, ptr, i32, i64)
  func.func private @string(!fir.ref<!fir.char<1,?>>, index, !fir.boxchar<1>, i32) -> !fir.boxchar<1>

  // The caller's storage takes the place of the result variable.
  // CHECK: define void @array(ptr %0, i64 %1)
  // CHECK-NOT: alloca
  // CHECK: store float 1.000000e+00, ptr %0
  func.func @array(%n: index) -> !vector {
    %result = fir.alloca !vector, %n
    %first = fir.convert %result : (!fir.ref<!vector>) -> !fir.ref<f32>
    %one = arith.constant 1.0 : f32
    fir.store %one to %first : !fir.ref<f32>
    %value = fir.load %result : !fir.ref<!vector>
    return %value : !vector
  }
  // CHECK: define void @user(ptr %0, i64 %1)
  // CHECK: call void @array(ptr %0, i64 %1)
  func.func @user(%storage: !fir.ref<!vector>, %n: index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %value = fir.call @array(%n) : (index) -> !vector
    fir.save_result %value to %storage(%shape) : !vector, !fir.ref<!vector>, !fir.shape<1>
    return
  }
}
