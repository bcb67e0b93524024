// A copy is as aligned as its attribute says, whether the type asks for that or for less.
// RUN: compile --emit llvm-ir
!quad = !fir.type<quad{a:i8,b:f128}>
!bytes = !fir.type<bytes{a:!fir.array<17xi8>}>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func private @take(!quad, !bytes) -> !quad attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  func.func @user(%p: !fir.ref<!quad>, %q: !fir.ref<!bytes>) {
    %0 = fir.load %p : !fir.ref<!quad>
    %1 = fir.load %q : !fir.ref<!bytes>
    // CHECK: %[[BYTES:[0-9]+]] = alloca %bytes, align 8
    // CHECK-NOT: alloca %quad, align {{[1248]$}}
    // CHECK: call void @take(ptr sret(%quad) align 16 %{{.*}}, ptr byval(%quad) align 16 %{{.*}}, ptr byval(%bytes) align 8 %[[BYTES]])
    %2 = fir.call @take(%0, %1) : (!quad, !bytes) -> !quad
    return
  }
}
