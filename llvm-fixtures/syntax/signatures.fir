// Both kinds of function, and calls, read and print their attributes alike.
// RUN: opt
module attributes {gpu.container_module} {
  // CHECK: func.func private @declared(i32 {test.a}, f32) -> (i8 {test.r = 1 : i64}, f64) attributes {test.f}
  func.func private @declared(i32 {test.a}, f32) -> (i8 {test.r = 1}, f64) attributes {test.f}
  // CHECK: func.func @listed(%arg0: i32, %arg1: f32 {test.b}) -> (i32 {test.r}) {
  "func.func"() <{sym_name = "listed", function_type = (i32, f32) -> i32, arg_attrs = [{}, {test.b}], res_attrs = [{test.r}]}> ({
  ^entry(%a: i32, %b: f32):
    // CHECK: %0:2 = fir.call @declared(%arg0, %arg1) : (i32 {test.c}, f32) -> (i8, f64 {test.d})
    %0:2 = "fir.call"(%a, %b) <{callee = @declared, arg_attrs = [{test.c}, {}], res_attrs = [{}, {test.d}]}> : (i32, f32) -> (i8, f64)
    %1 = fir.address_of(@listed) : (i32, f32) -> i32
    // CHECK: fir.call %1(%arg0, %arg1) : (i32, f32 {test.e}) -> (i32 {test.g})
    %2 = fir.call %1(%a, %b) : (i32, f32 {test.e}) -> (i32 {test.g})
    "func.return"(%2) : (i32) -> ()
  }) : () -> ()
  gpu.module @device {
    // CHECK: gpu.func @helper(%arg0: i32 {test.a}) -> (i32 {test.r}) private(%arg1: memref<1xf32, #gpu.address_space<private>>) attributes {test.f} {
    gpu.func @helper(%a: i32 {test.a}) -> (i32 {test.r}) private(%p: memref<1xf32, #gpu.address_space<private>>) attributes {test.f} {
      gpu.return %a : i32
    }
  }
}
