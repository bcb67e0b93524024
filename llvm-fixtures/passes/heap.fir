// RUN: opt --passes heap
// RUN-NARROW: opt --passes heap --target i686-linux-gnu
// RUN-LATE: opt --passes target-rewrite,heap --target riscv32-linux-gnu
// REFUSE-WINDOWS: opt --passes heap --target x86_64-pc-windows-msvc

// Three strings of 4-byte characters for each unit of the extent, and never less than a byte.
// CHECK-LABEL: func.func @strings(
// CHECK: %[[FIXED:.*]] = arith.constant 12 : i64
// CHECK: %[[LENGTH:.*]] = fir.convert %{{.*}} : (i32) -> i64
// CHECK: %[[ROW:.*]] = arith.muli %[[FIXED]], %[[LENGTH]]
// CHECK: %[[EXTENT:.*]] = fir.convert %{{.*}} : (index) -> i64
// CHECK: %[[SIZE:.*]] = arith.muli %[[ROW]], %[[EXTENT]]
// CHECK: %[[ONE:.*]] = arith.constant 1 : i64
// CHECK: %[[EMPTY:.*]] = arith.cmpi slt, %[[SIZE]], %[[ONE]]
// CHECK: %[[ASKED:.*]] = arith.select %[[EMPTY]], %[[ONE]], %[[SIZE]]
// CHECK: fir.call @malloc(%[[ASKED]]) : (i64)
// CHECK: fir.call @free(
// NARROW: arith.constant 4294967295 : i64
// NARROW: arith.minsi
// NARROW: fir.call @malloc(%{{.*}}) : (i32)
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
