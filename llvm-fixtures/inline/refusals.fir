// What must not be inlined, even under `--inline all`. tests/suite/inline checks each remark.
// RUN: opt --passes inline --inline all

func.func private @setjmp(!fir.ref<i8>) -> i32
func.func private @own_setjmp() attributes {passthrough = ["returns_twice"]}
func.func @plain() { return }
func.func @marked() attributes {no_inline} { return }
func.func @passed_through() attributes {passthrough = ["noinline"]} { return }
func.func @variadic() attributes {func.varargs = true} { return }
func.func @comes_back() attributes {passthrough = ["returns_twice"]} { return }
func.func @strict() attributes {passthrough = ["strictfp"]} { return }
func.func @weak() attributes {llvm.linkage = #llvm.linkage<weak>} { return }
func.func @once() attributes {llvm.linkage = #llvm.linkage<linkonce>} { return }
func.func @other_cpu() attributes {target_cpu = "skylake-avx512"} { return }
func.func @by_reference(%p: !fir.ref<i8>) { return }

func.func @saves(%p: !fir.ref<i8>) {
  // REMARK: the callee is not defined in this module
  %0 = fir.call @setjmp(%p) : (!fir.ref<i8>) -> i32
  return
}
func.func @saves_its_own_way() {
  // REMARK: the callee is not defined in this module
  fir.call @own_setjmp() : () -> ()
  return
}
func.func @ping() {
  // REMARK: the callee is recursive
  fir.call @pong() : () -> ()
  return
}
func.func @pong() {
  // REMARK: the callee is recursive
  fir.call @ping() : () -> ()
  return
}
func.func @itself() {
  // REMARK: the callee is recursive
  fir.call @itself() : () -> ()
  return
}
func.func @big_frame() {
  %0 = fir.alloca !fir.array<1000000xf64>
  return
}

// CHECK-LABEL: func.func @caller(
// CHECK-COUNT-16: fir.call
func.func @caller(%p: !fir.ref<i8>, %f: () -> ()) {
  // REMARK: the call is marked `noinline`
  fir.call @plain() {inline_attr = #fir.inline_attrs<no_inline>} : () -> ()
  // REMARK: the callee is marked `noinline`
  fir.call @marked() : () -> ()
  // REMARK: the callee is marked `noinline`
  fir.call @passed_through() {inline_attr = #fir.inline_attrs<always_inline>} : () -> ()
  // REMARK: the callee is variadic
  fir.call @variadic() : () -> ()
  // REMARK: the callee returns twice
  fir.call @comes_back() : () -> ()
  // REMARK: it calls a function that returns twice
  fir.call @saves(%p) : (!fir.ref<i8>) -> ()
  // REMARK: it calls a function that returns twice
  fir.call @saves_its_own_way() : () -> ()
  // REMARK: only one of the caller and the callee is `strictfp`
  fir.call @strict() : () -> ()
  // REMARK: the linker may replace the callee by another definition
  fir.call @weak() : () -> ()
  // REMARK: the linker may replace the callee by another definition
  fir.call @once() : () -> ()
  // REMARK: the callee is built for another processor
  fir.call @other_cpu() : () -> ()
  // REMARK: the callee is recursive
  fir.call @ping() : () -> ()
  // REMARK: the callee is recursive
  fir.call @itself() : () -> ()
  // REMARK: the caller's stack frame would grow by more than 1048576 bytes
  fir.call @big_frame() : () -> ()
  // REMARK: its target is not a known function of this module
  fir.call %f() : () -> ()
  %0 = fir.address_of(@by_reference) : (!fir.ref<i8>) -> ()
  // REMARK: the call and the callee disagree on how an argument travels
  fir.call %0(%p) : (!fir.ref<i8> {llvm.byval = i8}) -> ()
  return
}
