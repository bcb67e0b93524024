// RUN: opt --passes repack-arrays

// CHECK-LABEL: func.func @read_only(
// CHECK: fir.is_present
// CHECK: fir.is_contiguous_box %{{.*}} innermost
// CHECK: fir.alloca !fir.array<?xf32>
// CHECK: fir.call @_FortranAShallowCopyDirect(
// CHECK-NOT: fir.{{call|freemem}}
// CHECK: return
func.func @read_only(%a: !fir.box<!fir.array<?x?xf32>>) {
  %0 = fir.pack_array %a stack innermost : (!fir.box<!fir.array<?x?xf32>>) -> !fir.box<!fir.array<?x?xf32>>
  fir.unpack_array %0 to %a stack no_copy : !fir.box<!fir.array<?x?xf32>>
  return
}

// A polymorphic temporary is on the heap, whatever was asked for.
// CHECK-LABEL: func.func @write_only(
// CHECK-SAME: %[[A:[^:]*]]:
// CHECK-NOT: fir.call
// CHECK: fir.allocmem !fir.array<?xi8>
// CHECK: fir.embox {{.*}} source_box %[[A]]
// CHECK-NOT: fir.call
// CHECK: arith.cmpi ne
// CHECK: fir.call @_FortranAShallowCopyDirect(
// CHECK: fir.freemem
func.func @write_only(%a: !fir.class<!fir.array<?xnone>>) {
  %0 = fir.pack_array %a stack whole no_copy : (!fir.class<!fir.array<?xnone>>) -> !fir.class<!fir.array<?xnone>>
  fir.unpack_array %0 to %a stack : !fir.class<!fir.array<?xnone>>
  return
}
