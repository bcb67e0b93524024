// Narrow integers are extended as each target asks, in the declaration and at both kinds of call.
// RUN-LINUX: compile --target aarch64-linux-gnu
// RUN-APPLE: compile --target arm64-apple-darwin
// RUN-WIDE: compile --target riscv64-linux-gnu
// RUN-WIDE: compile --target powerpc64le-linux-gnu
// RUN-WIDE: compile --target s390x-linux-gnu
// RUN-WIDE: compile --target sparc64-linux-gnu
// RUN-WIDE: compile --target loongarch64-linux-gnu
// LINUX: declare i16 @take(i8, i32, i1)
// LINUX-COUNT-2: call i16 {{.*}}(i8 %{{[0-9]+}}, i32 %{{[0-9]+}}, i1 %{{[0-9]+}})
// APPLE: declare signext i16 @take(i8 signext, i32, i1 zeroext)
// APPLE-COUNT-2: call signext i16 {{.*}}(i8 signext %{{[0-9]+}}, i32 %{{[0-9]+}}, i1 zeroext %
// WIDE: declare signext i16 @take(i8 signext, i32 signext, i1 zeroext)
// WIDE-COUNT-2: call signext i16 {{.*}}(i8 signext %{{[0-9]+}}, i32 signext %{{[0-9]+}}, i1 zeroext %
func.func private @take(i8, i32, !fir.logical<1>) -> i16
func.func @user(%f: (i8, i32, !fir.logical<1>) -> i16, %a: i8, %b: i32, %c: !fir.logical<1>) {
  %0 = fir.call @take(%a, %b, %c) : (i8, i32, !fir.logical<1>) -> i16
  %1 = fir.call %f(%a, %b, %c) proc_attrs<bind_c> : (i8, i32, !fir.logical<1>) -> i16
  return
}
