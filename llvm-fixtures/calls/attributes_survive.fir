// Fast-math flags and attributes that we know nothing of outlive the rewrite, even where the call
// no longer returns a float and LLVM cannot have the flags.
// RUN: opt --passes target-rewrite
// RUN-LLVM: compile --emit llvm-ir
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func private @in_registers(complex<f64>) -> complex<f64>
  func.func private @in_memory(complex<f128>) -> complex<f128>
  func.func @user(%z: complex<f64>, %q: complex<f128>, %p: (complex<f32>) -> f32, %w: complex<f32>) {
    // CHECK: fir.call @in_registers({{.*}}) proc_attrs<pure> fastmath<nnan,contract> {inline_attr = #fir.inline_attrs<no_inline>, test.note = "kept"} : (f64 {test.argument = 1 : i32}, f64) -> (tuple<f64, f64> {test.result})
    // LLVM: call nnan contract { double, double } @in_registers(double %{{.*}}, double %{{.*}}) #[[NOINLINE:[0-9]+]]
    %0 = fir.call @in_registers(%z) proc_attrs<pure> fastmath<nnan,contract> {inline_attr = #fir.inline_attrs<no_inline>, test.note = "kept"} : (complex<f64> {test.argument = 1 : i32}) -> (complex<f64> {test.result})
    // CHECK: fir.call @in_memory({{.*}}) fastmath<fast> : ({{.*}}llvm.sret = complex<f128>, test.result}, {{.*}}) -> ()
    // LLVM: call void @in_memory(
    %1 = fir.call @in_memory(%q) fastmath<fast> : (complex<f128>) -> (complex<f128> {test.result})
    // CHECK: fir.call %{{.*}} fastmath<reassoc> : (vector<2xf32>) -> f32
    // LLVM: call reassoc float %{{.*}}(<2 x float>
    %2 = fir.call %p(%w) fastmath<reassoc> : (complex<f32>) -> f32
    return
  }
  // LLVM: attributes #[[NOINLINE]] = { noinline }
}
