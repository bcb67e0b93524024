// REFUSE: opt
// CHECK: dominance.fir:[[@LINE+7]]:{{[0-9]+}}: error: {{.*}}not defined on every path
func.func @f(%c: i1) -> i32 {
  cf.cond_br %c, ^yes, ^join
^yes:
  %0 = arith.constant 1 : i32
  cf.br ^join
^join:
  return %0 : i32
}
