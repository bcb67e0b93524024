// An inlined operation names its callee and each call that led to it.
// RUN: opt --passes inline --inline all

func.func private @inner(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32 loc("a.f90":3:1)
  return %0 : i32 loc("a.f90":4:1)
}
func.func private @middle(%x: i32) -> i32 {
  %0 = fir.call @inner(%x) : (i32) -> i32 loc("a.f90":8:1)
  return %0 : i32 loc("a.f90":9:1)
}

// CHECK-LABEL: func.func @outer(
// CHECK-NEXT: arith.muli {{.*}} loc(callsite("middle"(callsite("inner"("a.f90":3:1) at "a.f90":8:1)) at "a.f90":13:1))
func.func @outer(%x: i32) -> i32 {
  %0 = fir.call @middle(%x) : (i32) -> i32 loc("a.f90":13:1)
  return %0 : i32 loc("a.f90":14:1)
}
