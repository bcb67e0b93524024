// A gpu.module aligns numbers as its parent does, unless it has an entry of its own. The inliner's
// copy of {i8, f64, i8, i64} shows it: i386 aligns both wide members to 4 bytes.
// RUN: opt --passes inline --inline all
!t = !fir.type<t{a:i8,b:f64,c:i8,d:i64}>
module attributes {gpu.container_module, llvm.target_triple = "i686-unknown-linux-gnu"} {
  // CHECK-LABEL: gpu.module @inherits
  // CHECK: arith.constant 24 : i64
  gpu.module @inherits {
    func.func private @other(!fir.ref<!t>)
    func.func private @callee(%p: !fir.ref<!t> {llvm.byval = !t}) {
      fir.call @other(%p) : (!fir.ref<!t>) -> ()
      return
    }
    gpu.func @kernel(%p: !fir.ref<!t>) kernel {
      fir.call @callee(%p) : (!fir.ref<!t>) -> ()
      gpu.return
    }
  }
  // Its own f64 moves to byte 16, and the inherited i64 follows the second i8 at byte 36.
  // CHECK-LABEL: gpu.module @overrides
  // CHECK: arith.constant 48 : i64
  gpu.module @overrides attributes {dlti.dl_spec = #dlti.dl_spec<f64 = dense<128> : vector<2xi64>>} {
    func.func private @other(!fir.ref<!t>)
    func.func private @callee(%p: !fir.ref<!t> {llvm.byval = !t}) {
      fir.call @other(%p) : (!fir.ref<!t>) -> ()
      return
    }
    gpu.func @kernel(%p: !fir.ref<!t>) kernel {
      fir.call @callee(%p) : (!fir.ref<!t>) -> ()
      gpu.return
    }
  }
}
