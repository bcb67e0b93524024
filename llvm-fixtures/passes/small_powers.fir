// RUN: opt --passes small-powers

// CHECK-LABEL: func.func @expanded(
// CHECK-SAME: %[[X:[^:]*]]: f64
// CHECK: %[[SQUARE:.*]] = arith.mulf %[[X]], %[[X]] : f64
// CHECK: %[[CUBE:.*]] = arith.mulf %[[X]], %[[SQUARE]] : f64
// CHECK: %[[ONE:.*]] = arith.constant 1.0
// CHECK: %[[INVERSE:.*]] = arith.divf %[[ONE]], %[[CUBE]] : f64
// CHECK: math.sqrt %[[INVERSE]]
func.func @expanded(%x: f64) -> f64 {
  %minus_three = arith.constant -3 : i32
  %half = arith.constant 0.5 : f64
  %0 = math.fpowi %x, %minus_three fastmath<contract> : f64, i32
  %1 = math.powf %0, %half fastmath<afn> : f64
  return %1 : f64
}

// CHECK-LABEL: func.func @kept(
// CHECK: math.fpowi
// CHECK: math.ipowi
// CHECK-COUNT-2: math.powf
func.func @kept(%x: f64, %i: i32) {
  %nine = arith.constant 9 : i32
  %minus_two = arith.constant -2 : i32
  %four = arith.constant 4.0 : f64
  %0 = math.fpowi %x, %nine : f64, i32
  %1 = math.ipowi %i, %minus_two : i32
  %2 = math.powf %x, %four fastmath<afn> : f64
  %three = arith.constant 3.0 : f64
  %3 = math.powf %x, %three fastmath<contract> : f64
  return
}
