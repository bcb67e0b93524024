// A large record is a copy on the stack for some targets. For others it is a pointer to a copy
// that the callee may overwrite, so the caller must not pass the original.
// RUN-STACK: compile --target i686-linux-gnu
// RUN-COPY: compile --target aarch64-linux-gnu
// RUN-COPY: compile --target riscv64-linux-gnu
// RUN-COPY: compile --target s390x-linux-gnu
// RUN-COPY: compile --target x86_64-pc-windows-msvc
// STACK: call void @take(ptr byval(%big) align 4 %
// COPY: declare void @take(ptr)
// COPY: %[[COPY:[0-9]+]] = alloca %big
// COPY: @llvm.mem{{.*}}(ptr align 8 %[[COPY]], ptr align 8 %0, i64 40,
// COPY: call void @take(ptr %[[COPY]])
!big = !fir.type<big{a:!fir.array<5xi64>}>
func.func private @take(!big)
func.func @user(%p: !fir.ref<!big>) {
  %0 = fir.load %p : !fir.ref<!big>
  fir.call @take(%0) : (!big) -> ()
  return
}
