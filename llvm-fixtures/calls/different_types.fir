// A call through an implicit interface follows its own types. Two declarations that get one name in
// the object file become one.
// RUN: compile --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: declare void @solve_(ptr)
  // CHECK-NOT: declare
  func.func private @_QPsolve(!fir.ref<i32>)
  func.func private @solve_(complex<f64>, i8) attributes {fir.bindc_name = "solve_"}
  func.func @user(%z: complex<f64>, %n: i8, %s: !fir.boxchar<1>) {
    // CHECK: call void @solve_(double %0, double %1, i8 signext %2)
    fir.call @solve_(%z, %n) : (complex<f64>, i8) -> ()
    %0 = fir.address_of(@_QPsolve) : (!fir.ref<i32>) -> ()
    %1 = fir.convert %0 : ((!fir.ref<i32>) -> ()) -> ((!fir.boxchar<1>, i8) -> ())
    // CHECK: call void @solve_(ptr %3, i8 signext %2, i64 %4)
    fir.call %1(%s, %n) : (!fir.boxchar<1>, i8) -> ()
    return
  }
}
