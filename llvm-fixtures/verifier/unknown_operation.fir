// REFUSE: opt
// CHECK: unknown_operation.fir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}the operation `fir.array_load` is not supported
func.func @f(%a: !fir.ref<!fir.array<2xi32>>) {
  %0 = fir.array_load %a : (!fir.ref<!fir.array<2xi32>>) -> !fir.array<2xi32>
  return
}
