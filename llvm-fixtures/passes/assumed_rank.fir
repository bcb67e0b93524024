// RUN: opt --passes assumed-rank

!t = !fir.type<_QMmTt{i:i32}>

// The copy is a pointer with lower bounds of zero, and loses the dynamic type.
// CHECK-LABEL: func.func @rebox(
// CHECK: fir.type_desc !fir.type<_QMmTt
// CHECK: %[[POINTER:.*]] = arith.constant 1 : i8
// CHECK: %[[ZEROES:.*]] = arith.constant 2 : i32
// CHECK: fir.call @_FortranACopyAndUpdateDescriptor({{.*}}, %[[POINTER]], %[[ZEROES]])
func.func @rebox(%any: !fir.class<!fir.array<*:!t>>) {
  %0 = fir.rebox_assumed_rank %any lbs zeroes : (!fir.class<!fir.array<*:!t>>) -> !fir.box<!fir.ptr<!fir.array<*:!t>>>
  return
}

// CHECK-LABEL: func.func @unknown_rank(
// CHECK: fir.call @_FortranAIsAssumedSize(
// CHECK: fir.call @_FortranASize(
// CHECK: fir.call @_FortranAIsContiguous(
// CHECK: fir.call @_FortranAIsContiguousUpTo(
func.func @unknown_rank(%any: !fir.box<!fir.array<*:f32>>) {
  %0 = fir.is_assumed_size %any : (!fir.box<!fir.array<*:f32>>) -> i1
  %1 = fir.box_total_elements %any : (!fir.box<!fir.array<*:f32>>) -> i32
  %2 = fir.is_contiguous_box %any whole : (!fir.box<!fir.array<*:f32>>) -> i1
  %3 = fir.is_contiguous_box %any innermost : (!fir.box<!fir.array<*:f32>>) -> i1
  return
}

// CHECK-LABEL: func.func @known_rank(
// CHECK-NOT: fir.call
// CHECK-COUNT-3: fir.box_dims
// CHECK-NOT: fir.{{call|box_dims}}
// CHECK: return
func.func @known_rank(%matrix: !fir.box<!fir.array<?x?xf32>>) {
  %0 = fir.box_total_elements %matrix : (!fir.box<!fir.array<?x?xf32>>) -> index
  %1 = fir.is_contiguous_box %matrix innermost : (!fir.box<!fir.array<?x?xf32>>) -> i1
  return
}
