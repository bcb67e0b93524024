// Callees of one block and of many, at call sites in plain and in structured regions.
// RUN: opt --passes inline --inline all
// RUN-FLAT: opt --passes control-flow,inline --inline all
// EXECUTE: --inline all
// EXECUTE: --inline all -O2 --passes target-rewrite,inline

// CHECK-NOT: func.func private
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}
func.func private @magnitude(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %c0 : i32
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %0 = arith.subi %c0, %x : i32
  return %0 : i32
^keep:
  return %x : i32
}
func.func private @never_returns() -> i32 {
  fir.unreachable
}

// CHECK-LABEL: func.func @one_block(
// CHECK-SAME: %[[X:.*]]: i32
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[X]], %[[X]]
// CHECK-NEXT: return %[[SUM]]
func.func @one_block(%x: i32) -> i32 {
  %0 = fir.call @twice(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: func.func @many_blocks(
// CHECK-SAME: %[[X:.*]]: i32
// CHECK: %[[FLIPPED:.*]] = arith.subi
// CHECK-NEXT: cf.br ^[[AFTER:.*]](%[[FLIPPED]] : i32)
// CHECK: cf.br ^[[AFTER]](%[[X]] : i32)
// CHECK-NEXT: ^[[AFTER]](%[[MERGED:.*]]: i32):
// CHECK-NEXT: return %[[MERGED]]
func.func @many_blocks(%x: i32) -> i32 {
  %0 = fir.call @magnitude(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: func.func @in_a_loop(
// CHECK: fir.do_loop
// CHECK: %[[MERGED:.*]] = scf.execute_region -> (i32) {
// CHECK-COUNT-2: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: arith.addi %[[MERGED]], %[[MERGED]]
// FLAT-LABEL: func.func @in_a_loop(
// FLAT-NOT: scf.execute_region
// FLAT-NOT: fir.call
func.func @in_a_loop() -> i32 {
  %from = arith.constant -3 : index
  %to = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : i32
  %total = fir.do_loop %i = %from to %to step %c1 iter_args(%sum = %c0) -> (i32) {
    %0 = fir.convert %i : (index) -> i32
    %1 = fir.call @magnitude(%0) : (i32) -> i32
    %2 = fir.call @twice(%1) : (i32) -> i32
    %3 = arith.addi %sum, %2 : i32
    fir.result %3 : i32
  }
  return %total : i32
}

// CHECK-LABEL: func.func @no_way_back(
// CHECK: scf.execute_region -> (i32) {
// CHECK-NEXT: fir.unreachable
// FLAT-LABEL: func.func @no_way_back(
func.func @no_way_back(%fails: i1, %x: i32) -> i32 {
  %0 = fir.if %fails -> (i32) {
    %1 = fir.call @never_returns() : () -> i32
    fir.result %1 : i32
  } else {
    fir.result %x : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @main(
// CHECK-NOT: fir.call
func.func @main() -> i32 {
  %false = arith.constant false
  %c-9 = arith.constant -9 : i32
  %0 = fir.call @in_a_loop() : () -> i32
  %1 = fir.call @many_blocks(%c-9) : (i32) -> i32
  %2 = fir.call @one_block(%1) : (i32) -> i32
  %3 = fir.call @no_way_back(%false, %2) : (i1, i32) -> i32
  %4 = arith.subi %0, %3 : i32
  return %4 : i32
}
