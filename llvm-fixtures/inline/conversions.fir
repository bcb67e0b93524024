// Calls whose types differ from their callee's, as implicit interfaces give.
// RUN: opt --passes inline --inline all

func.func @wide(%x: i32) -> i32 {
  return %x : i32
}
func.func @narrow(%x: i8 {llvm.signext}) -> (i8 {llvm.zeroext}) {
  return %x : i8
}
func.func @first(%p: !fir.ref<!fir.array<?xf32>>) -> f32 {
  %c0 = arith.constant 0 : index
  %0 = fir.coordinate_of %p, %c0 : (!fir.ref<!fir.array<?xf32>>, index) -> !fir.ref<f32>
  %1 = fir.load %0 : !fir.ref<f32>
  return %1 : f32
}

// CHECK-LABEL: func.func @extends_as_the_call_says(
// CHECK-SAME: %[[X:.*]]: i8
// CHECK-NEXT: %[[SIGNED:.*]] = arith.extsi %[[X]] : i8 to i32
// CHECK-NEXT: %[[UNSIGNED:.*]] = arith.extui %[[X]] : i8 to i32
// CHECK-NEXT: arith.subi %[[SIGNED]], %[[UNSIGNED]]
func.func @extends_as_the_call_says(%x: i8) -> i32 {
  %0 = fir.address_of(@wide) : (i32) -> i32
  %1 = fir.convert %0 : ((i32) -> i32) -> ((i8) -> i32)
  %2 = fir.call %1(%x) : (i8 {llvm.signext}) -> i32
  %3 = fir.call %1(%x) : (i8 {llvm.zeroext}) -> i32
  %4 = arith.subi %2, %3 : i32
  return %4 : i32
}

// CHECK-LABEL: func.func @extends_a_result_as_the_callee_says(
// CHECK-NEXT: %[[LOW:.*]] = arith.trunci %{{.*}} : i32 to i8
// CHECK-NEXT: %[[RESULT:.*]] = arith.extui %[[LOW]] : i8 to i32
// CHECK-NEXT: return %[[RESULT]]
func.func @extends_a_result_as_the_callee_says(%x: i32) -> i32 {
  %0 = fir.address_of(@narrow) : (i8) -> i8
  %1 = fir.convert %0 : ((i8) -> i8) -> ((i32) -> i32)
  %2 = fir.call %1(%x) : (i32) -> (i32 {llvm.signext})
  return %2 : i32
}

// CHECK-LABEL: func.func @passes_an_element(
// CHECK-NEXT: %[[ARRAY:.*]] = fir.convert %{{.*}} : (!fir.ref<f32>) -> !fir.ref<!fir.array<?xf32>>
// CHECK: fir.coordinate_of %[[ARRAY]]
// CHECK-NOT: fir.call
func.func @passes_an_element(%p: !fir.ref<f32>) -> f32 {
  %0 = fir.address_of(@first) : (!fir.ref<!fir.array<?xf32>>) -> f32
  %1 = fir.convert %0 : ((!fir.ref<!fir.array<?xf32>>) -> f32) -> ((!fir.ref<f32>) -> f32)
  %2 = fir.call %1(%p) : (!fir.ref<f32>) -> f32
  return %2 : f32
}

// The argument converts and the result does not, so the argument's conversion goes too.
// CHECK-LABEL: func.func @rolls_back(
// CHECK-NEXT: fir.address_of
// CHECK-NEXT: fir.convert
// CHECK-NEXT: fir.call
// CHECK-NEXT: return
func.func @rolls_back(%x: i8) -> f32 {
  %0 = fir.address_of(@wide) : (i32) -> i32
  %1 = fir.convert %0 : ((i32) -> i32) -> ((i8) -> f32)
  %2 = fir.call %1(%x) : (i8 {llvm.signext}) -> f32
  return %2 : f32
}

// CHECK-LABEL: func.func @does_not_guess(
// CHECK-NOT: arith.ext
// CHECK-COUNT-2: fir.call
func.func @does_not_guess(%x: i8, %y: i32) {
  %0 = fir.address_of(@wide) : (i32) -> i32
  %1 = fir.convert %0 : ((i32) -> i32) -> ((i8) -> i32)
  %2 = fir.call %1(%x) : (i8) -> i32
  %3 = fir.convert %0 : ((i32) -> i32) -> ((i32, i32) -> i32)
  %4 = fir.call %3(%y, %y) : (i32, i32) -> i32
  return
}
