// Source locations are kept, through aliases that come before or after their use.
// RUN: opt
#early = loc("a b.f90":3:5)
func.func @f(%a: i32 loc(#early)) {
  // CHECK: arith.addi %arg0, %arg0 : i32 loc("a b.f90":3:5)
  %0 = arith.addi %a, %a : i32 loc(#early)
  // CHECK: loc(callsite("inner"("c.f90":1:2) at "a b.f90":3:5))
  %1 = arith.addi %a, %a : i32 loc(#late)
  // CHECK: return loc(fused<"note">["a b.f90":3:5, "\E9.f90":7:1])
  return loc(fused<"note">[#early, "\E9.f90":7:1])
} loc(unknown)
#late = loc(callsite("inner"("c.f90":1:2) at #early))
