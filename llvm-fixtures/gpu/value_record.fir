// flang passes a VALUE record as the address of a copy on the host. The kernel must get its bytes.
// RUN: opt --passes gpu-kernels
!t = !fir.type<t{a:i8,b:f64}>
// CHECK-LABEL: func.func @host(
// CHECK-NEXT: %[[VALUE:.*]] = fir.load %arg1
// CHECK-NEXT: args(%[[VALUE]] : !fir.type<t{a:i8,b:f64}>, %arg2 : !fir.ref<
// CHECK: gpu.func @k(%arg0: !fir.type<t{a:i8,b:f64}>, %arg1: !fir.ref<
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca
// CHECK-NEXT: fir.store %arg0 to %[[COPY]]
// CHECK-NEXT: fir.copy %[[COPY]] to %arg1
func.func @k(%by: !fir.ref<!t>, %out: !fir.ref<!t> {cuf.data_attr = #cuf.cuda<device>})
    attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  fir.copy %by to %out : !fir.ref<!t>, !fir.ref<!t>
  return
}
func.func @host(%n: i32, %by: !fir.ref<!t>, %out: !fir.ref<!t>) {
  cuf.kernel_launch @k<<<%n, %n, %n, %n, %n, %n>>>(%by, %out) : (!fir.ref<!t>, !fir.ref<!t>)
  return
}
