// sret, byval and align stand on the declaration, the definition, and direct and indirect calls.
// RUN: compile --emit llvm-ir
// RUN-FIR: opt --passes target-rewrite
!big = !fir.type<big{a:f64,b:i64,c:!fir.array<2xf32>}>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: %big = type { double, i64, [2 x float] }
  // CHECK: declare void @declared(ptr sret(%big) align 8, ptr byval(%big) align 8)
  // FIR: @declared(!fir.ref<[[BIG:[^ ]*]]> {llvm.align = 8 : i64, llvm.sret = [[BIG]]}, !fir.ref<[[BIG]]> {llvm.align = 8 : i64, llvm.byval = [[BIG]]})
  func.func private @declared(!big) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}

  // CHECK: define void @defined(ptr sret(%big) align 8 %{{.*}}, ptr byval(%big) align 8 %{{.*}}, ptr %[[TARGET:.*]])
  func.func @defined(%value: !big, %target: (!big) -> !big) -> !big attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
    // The convention comes from the callee, though this call does not repeat it.
    // CHECK: call void @declared(ptr sret(%big) align 8 %{{.*}}, ptr byval(%big) align 8 %{{.*}})
    // FIR: fir.call @declared({{.*}} {llvm.align = 8 : i64, llvm.sret = [[BIG]]}, {{.*}} {llvm.align = 8 : i64, llvm.byval = [[BIG]]}) -> ()
    %0 = fir.call @declared(%value) : (!big) -> !big
    // CHECK: call void %[[TARGET]](ptr sret(%big) align 8 %{{.*}}, ptr byval(%big) align 8 %{{.*}})
    // FIR: fir.call %{{.*}} proc_attrs<bind_c> {{.*}} {llvm.align = 8 : i64, llvm.sret = [[BIG]]}, {{.*}} {llvm.align = 8 : i64, llvm.byval = [[BIG]]}) -> ()
    %1 = fir.call %target(%0) proc_attrs<bind_c> : (!big) -> !big
    return %1 : !big
  }
}
