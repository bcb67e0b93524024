// RUN: opt --passes polymorphism
// RUN-LATE: opt --passes target-rewrite,polymorphism --target x86_64-linux-gnu

!base = !fir.type<_QMmTbase{i:i32}>
!child = !fir.type<_QMmTchild{base:!fir.type<_QMmTbase{i:i32}>}>

fir.type_info @_QMmTbase : !base dispatch_table {
  fir.dt_entry "first", @_QMmPfirst
  fir.dt_entry "second", @_QMmPsecond
}
fir.type_info @_QMmTchild extends !base : !child

// A binding takes 32 bytes: an address, and the descriptor of a name.
// CHECK-LABEL: func.func @call_second(
// CHECK: fir.box_tdesc
// CHECK: %[[OFFSET:.*]] = arith.constant 32 : index
// CHECK: fir.coordinate_of %{{.*}}, %[[OFFSET]]
// CHECK: fir.call %{{.*}} proc_attrs<pure> {kept} : ({{.*}}, i8 {llvm.noundef}) -> f32
// LATE: fir.call %{{.*}}i8 {llvm.noundef, llvm.signext})
func.func @call_second(%object: !fir.class<!base>, %n: i8) -> f32 {
  %0 = fir.dispatch "second"(%object : !fir.class<!base>) (%object, %n : !fir.class<!base>, i8) -> f32 proc_attrs <pure> {arg_attrs = [{}, {llvm.noundef}], kept, pass_arg_pos = 0 : i32}
  return %0 : f32
}

// Exact guards come first, then the most derived class.
// CHECK-LABEL: func.func @choose(
// CHECK: fir.box_typecode
// CHECK: arith.constant 28 : i8
// CHECK: fir.box_tdesc
// CHECK: fir.type_desc !fir.type<_QMmTbase
// CHECK: fir.type_desc !fir.type<_QMmTchild
// CHECK: fir.call @_FortranAClassIs(
// CHECK: fir.type_desc !fir.type<_QMmTbase
// CHECK: fir.call @_FortranAClassIs(
func.func @choose(%object: !fir.class<none>) {
  fir.select_type %object : !fir.class<none> [#fir.class_is<!base>, ^done, #fir.class_is<!child>, ^done, #fir.type_is<f64>, ^done, #fir.type_is<!base>, ^done, unit, ^done]
^done:
  return
}
