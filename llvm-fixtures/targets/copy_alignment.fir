// The copy of a record that holds a real(16) is as aligned as the callee assumes.
// RUN-AARCH64: compile --target aarch64-linux-gnu
// RUN-I386: compile --target i686-linux-gnu
// AARCH64-NOT: alloca %quad, align {{[1248]$}}
// AARCH64: %[[COPY:[0-9]+]] = alloca %quad, align 16
// AARCH64: call void @take(ptr %[[COPY]])
// I386: %[[COPY:[0-9]+]] = alloca %quad, align 16
// I386: call void @take(ptr byval(%quad) align 16 %[[COPY]])
!quad = !fir.type<quad{a:i8,b:f128}>
func.func private @take(!quad)
func.func @user(%p: !fir.ref<!quad>) {
  %0 = fir.load %p : !fir.ref<!quad>
  fir.call @take(%0) : (!quad) -> ()
  return
}
