// REFUSE: compile --target aarch64-unknown-none
// RUN-HOSTED: compile --target powerpc64-ibm-aix --emit llvm-ir -o -
// HOSTED: call ptr @malloc(
func.func @f() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}stack slots may take 68719476736 bytes
  %0 = fir.alloca !fir.array<1000000000000xi8>
  fir.call @g(%0) : (!fir.ref<!fir.array<1000000000000xi8>>) -> ()
  return
}
func.func private @g(!fir.ref<!fir.array<1000000000000xi8>>)
