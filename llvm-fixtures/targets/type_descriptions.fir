// flang describes this type as x86-64 lays it out: 64 bytes, with components at 0, 48 and 56. On
// i386 a descriptor of rank one has 28 bytes, and a double is aligned to 4.
// RUN: opt --passes host-assumptions --target i686-linux-gnu
!t = !fir.type<_QMmTt{a:!fir.box<!fir.heap<!fir.array<?xi32>>>,x:f64,p:!fir.boxproc<() -> ()>}>
!size = !fir.type<size{sizeinbytes:i64}>
!offset = !fir.type<offset{offset:i64}>
fir.type_info @_QMmTt : !t
// CHECK-LABEL: @_QMmE.dt.t
// CHECK: %[[BYTES:.*]] = arith.constant 40 : i64
// CHECK: fir.insert_value %{{.*}}, %[[BYTES]], ["sizeinbytes"
fir.global @_QMmE.dt.t : !size {
  %0 = arith.constant 64 : i64
  %1 = fir.undefined !size
  %2 = fir.insert_value %1, %0, ["sizeinbytes", !size] : (!size, i64) -> !size
  fir.has_value %2 : !size
}
// CHECK-LABEL: @_QMmE.c.t
// CHECK: %[[BYTES:.*]] = arith.constant 28 : i64
// CHECK: fir.insert_value %{{.*}}, %[[BYTES]], ["offset"
fir.global @_QMmE.c.t : !offset {
  %0 = arith.constant 48 : i64
  %1 = fir.undefined !offset
  %2 = fir.insert_value %1, %0, ["offset", !offset] : (!offset, i64) -> !offset
  fir.has_value %2 : !offset
}
// CHECK-LABEL: @_QMmE.p.t
// CHECK: %[[BYTES:.*]] = arith.constant 36 : i64
// CHECK: fir.insert_value %{{.*}}, %[[BYTES]], ["offset"
fir.global @_QMmE.p.t : !offset {
  %0 = arith.constant 56 : i64
  %1 = fir.undefined !offset
  %2 = fir.insert_value %1, %0, ["offset", !offset] : (!offset, i64) -> !offset
  fir.has_value %2 : !offset
}
