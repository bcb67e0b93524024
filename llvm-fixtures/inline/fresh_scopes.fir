// `noalias` and Fortran's rules for dummies hold within one call, so each call gets its own scopes.
// RUN: opt --passes inline --inline all
// RUN-LLVM: compile --inline all --emit llvm-ir

func.func private @restricted(%to: !fir.ref<i32> {llvm.noalias}, %from: !fir.ref<i32>) {
  %0 = fir.load %from : !fir.ref<i32>
  fir.store %0 to %to : !fir.ref<i32>
  return
}
func.func private @dummies(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>) {
  %scope = fir.dummy_scope : !fir.dscope
  %to = fir.declare %arg0 dummy_scope %scope {uniq_name = "to"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %from = fir.declare %arg1 dummy_scope %scope {uniq_name = "from"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
  %0 = fir.load %from : !fir.ref<i32>
  fir.store %0 to %to : !fir.ref<i32>
  return
}

// CHECK-LABEL: func.func @swaps(
// CHECK-NEXT: fir.dummy_scope {{.*}}firabi.scopes = array<i64: 0>
// CHECK-NEXT: fir.load {{.*}} {firabi.noalias = array<i64: 0>}
// CHECK-NEXT: fir.store {{.*}} {firabi.alias_scope = array<i64: 0>}
// CHECK-NEXT: fir.dummy_scope {{.*}}firabi.scopes = array<i64: 1, 2>
// CHECK: fir.declare {{.*}}firabi.inlined
// CHECK: fir.load {{.*}} {firabi.alias_scope = array<i64: 2>, firabi.noalias = array<i64: 1>}
// CHECK-NEXT: fir.store {{.*}} {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 2>}
func.func @swaps(%a: !fir.ref<i32>, %b: !fir.ref<i32>) {
  fir.call @restricted(%a, %b) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  fir.call @dummies(%b, %a) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  return
}

// CHECK-LABEL: func.func @twice(
// CHECK: firabi.scopes = array<i64: 0>
// CHECK: firabi.scopes = array<i64: 1, 2>
// CHECK: firabi.scopes = array<i64: 3>
// CHECK-NEXT: fir.load {{.*}} {firabi.noalias = array<i64: 3>}
// CHECK: firabi.scopes = array<i64: 4, 5>
// LLVM-LABEL: define void @twice(
// LLVM: call void @llvm.experimental.noalias.scope.decl(metadata ![[FIRST:[0-9]+]])
// LLVM-NEXT: load i32, {{.*}} !noalias ![[FIRST]]
// LLVM-NEXT: store i32 {{.*}} !alias.scope ![[FIRST]]
// LLVM: store i32
// LLVM-NOT: ![[FIRST]]{{\)|,|$}}
// LLVM: ret void
func.func @twice(%a: !fir.ref<i32>, %b: !fir.ref<i32>) attributes {firabi.wants_alias_facts} {
  fir.call @swaps(%a, %b) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  fir.call @swaps(%b, %a) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
  return
}
