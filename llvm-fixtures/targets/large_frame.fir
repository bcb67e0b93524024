// RUN: compile --target x86_64-linux-gnu --emit llvm-ir -o -
// REFUSE-SMALL: compile --target riscv64-linux-gnu
// REFUSE-SMALL: compile --target i686-linux-gnu
// REFUSE-SMALL: compile --target sparc64-linux-gnu
// Variables this large go to the heap, unless they are marked as fitting the stack.
// CHECK-COUNT-2: alloca [1500000000 x i8]
func.func @f() {
  %0 = fir.alloca !fir.array<1500000000xi8> {firabi.bounded}
  // SMALL: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}stack slots may take 2000000000 bytes, and this takes 3000000000
  %1 = fir.alloca !fir.array<1500000000xi8> {firabi.bounded}
  fir.call @g(%0, %1) : (!fir.ref<!fir.array<1500000000xi8>>, !fir.ref<!fir.array<1500000000xi8>>) -> ()
  return
}
func.func private @g(!fir.ref<!fir.array<1500000000xi8>>, !fir.ref<!fir.array<1500000000xi8>>)
