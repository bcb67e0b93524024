// RUN: opt -O1 --passes heap
// RUN-NARROW: opt -O1 --passes heap --target i686-linux-gnu
// RUN-BARE: opt --passes heap --target wasm32-unknown-unknown
// RUN-LATE: opt -O1 --passes target-rewrite,heap --target riscv32-linux-gnu
// REFUSE-WINDOWS: opt --passes heap --target x86_64-pc-windows-msvc

// These passes would remove the allocations, or move them to the stack.
module attributes {firabi.passes = ["dead-code", "small-temporaries"]} {

// Three strings of 4-byte characters for each unit of the extent, and never less than a byte.
// CHECK-LABEL: func.func @strings(
// The size cannot wrap round, and the program stops if it gets no memory.
// CHECK-COUNT-2: math.ctlz
// CHECK: %[[MOST:.*]] = arith.constant 768614336404564650 : i64
// CHECK: %[[UNIT:.*]] = arith.constant 12 : i64
// CHECK: %[[COUNT:.*]] = arith.minsi %{{.*}}, %[[MOST]]
// CHECK: %[[SIZE:.*]] = arith.muli %[[COUNT]], %[[UNIT]]
// CHECK: %[[ONE:.*]] = arith.constant 1 : i64
// CHECK: %[[ASKED:.*]] = arith.maxsi %[[SIZE]], %[[ONE]]
// CHECK: %[[ADDRESS:.*]] = fir.call @malloc(%[[ASKED]]) : (i64)
// CHECK: fir.is_present %[[ADDRESS]]
// CHECK: fir.call @firabi_stop(
// CHECK: fir.call @free(
// NARROW: arith.constant 4294967295 : i64
// NARROW: arith.minsi
// NARROW: fir.call @malloc(%{{.*}}) : (i32)
// BARE: fir.call @llvm.trap(
// BARE-NOT: firabi_stop
// LATE-NOT: needs_rewrite
// LATE: func.func private @malloc(i32)
func.func @strings(%length: i32, %extent: index) {
  %0 = fir.allocmem !fir.array<3x?x!fir.char<4,?>>(%length : i32), %extent
  fir.freemem %0 : !fir.heap<!fir.array<3x?x!fir.char<4,?>>>
  return
}

// CHECK-LABEL: func.func @over_aligned(
// CHECK: %[[ALIGN:.*]] = arith.constant 64 : i64
// CHECK: fir.call @aligned_alloc(
// WINDOWS: needs an alignment of 64 bytes
func.func @over_aligned() {
  %0 = fir.allocmem vector<16xf32>
  return
}
}
