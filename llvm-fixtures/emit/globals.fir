// A global costs what its distinct parts do, not its size, and only used linkonce ones are emitted.
// RUN: compile --emit llvm-ir
!huge = !fir.array<1000000000xi32>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK-DAG: @sparse = global <{ [20 x i8], i32, [3999999976 x i8] }> <{ [20 x i8] zeroinitializer, i32 7, [3999999976 x i8] zeroinitializer }>
  fir.global @sparse : !huge {
    %0 = fir.zero_bits !huge
    %seven = arith.constant 7 : i32
    %1 = fir.insert_value %0, %seven, [5 : index] : (!huge, i32) -> !huge
    fir.has_value %1 : !huge
  }
  // A later value overwrites part of a range, and the first subscript varies fastest.
  // CHECK-DAG: @grid = global <{ [3 x i16], i16, [2 x i16] }> <{ [3 x i16] [i16 1, i16 1, i16 1], i16 2, [2 x i16] [i16 1, i16 1] }>
  fir.global @grid : !fir.array<2x3xi16> {
    %0 = fir.undefined !fir.array<2x3xi16>
    %one = arith.constant 1 : i16
    %two = arith.constant 2 : i16
    %1 = fir.insert_on_range %0, %one from (0, 0) to (1, 2) : (!fir.array<2x3xi16>, i16) -> !fir.array<2x3xi16>
    %2 = fir.insert_value %1, %two, [1 : index, 1 : index] : (!fir.array<2x3xi16>, i16) -> !fir.array<2x3xi16>
    fir.has_value %2 : !fir.array<2x3xi16>
  }
  // CHECK-DAG: @link = global ptr @used
  fir.global @link : !fir.ref<i32> {
    %0 = fir.address_of(@used) : !fir.ref<i32>
    fir.has_value %0 : !fir.ref<i32>
  }
  // CHECK-DAG: @used = linkonce_odr constant i32 1, comdat
  fir.global linkonce_odr @used(1 : i32) constant : i32
  // CHECK-NOT: @unused
  fir.global linkonce_odr @unused(2 : i32) constant : i32
}
