// An inlined call in a loop takes no more stack on each trip: without the restore, 4 GB here.
// RUN: opt --passes inline --inline all
// EXECUTE: --inline all --passes reclaim-stack,inline

func.func private @scratch(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %fixed = fir.alloca i32
  %dynamic = fir.alloca !fir.array<?xi32>, %n
  %first = fir.coordinate_of %dynamic, %c0 : (!fir.ref<!fir.array<?xi32>>, index) -> !fir.ref<i32>
  fir.store %zero to %first : !fir.ref<i32>
  %stored = fir.load %first : !fir.ref<i32>
  fir.store %stored to %fixed : !fir.ref<i32>
  %0 = fir.load %fixed : !fir.ref<i32>
  return %0 : i32
}

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: %[[FIXED:.*]] = fir.alloca i32
// CHECK: fir.do_loop
// CHECK-NEXT: %[[SAVED:.*]] = llvm.intr.stacksave
// CHECK-NEXT: %[[SLOT:.*]] = fir.convert %[[FIXED]]
// CHECK-NEXT: llvm.intr.lifetime.start %[[SLOT]]
// CHECK: fir.alloca !fir.array<?xi32>
// CHECK: fir.load %[[FIXED]]
// CHECK-NEXT: llvm.intr.lifetime.end %[[SLOT]]
// CHECK-NEXT: llvm.intr.stackrestore %[[SAVED]]
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %n = arith.constant 10000 : index
  %trips = arith.constant 100000 : index
  %zero = arith.constant 0 : i32
  %status = fir.do_loop %i = %c1 to %trips step %c1 iter_args(%last = %zero) -> (i32) {
    %0 = fir.call @scratch(%n) : (index) -> i32
    fir.result %0 : i32
  }
  return %status : i32
}

// A slot that is inlined twice over keeps its one, inner lifetime.
// CHECK-LABEL: func.func @outer(
// CHECK-NEXT: fir.alloca i32
// CHECK-NOT: lifetime
// CHECK: fir.do_loop
func.func @outer() -> i32 {
  %0 = fir.call @main() : () -> i32
  return %0 : i32
}
