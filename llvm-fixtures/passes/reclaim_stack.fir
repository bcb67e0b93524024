// RUN: opt --passes reclaim-stack

func.func private @again() -> i1

// Each way in saves the stack pointer, and each block that the loop is entered by restores it.
// CHECK-LABEL: func.func @two_ways_in(
// CHECK: %[[SLOT:.*]] = fir.alloca !fir.ptr<i8>
// CHECK: llvm.intr.stacksave
// CHECK: %[[TOP:.*]] = fir.convert
// CHECK: fir.store %[[TOP]] to %[[SLOT]]
// CHECK: cf.cond_br
// CHECK: fir.load %[[SLOT]]
// CHECK-NEXT: %[[FIRST:.*]] = fir.convert
// CHECK-NEXT: llvm.intr.stackrestore %[[FIRST]]
// CHECK-NEXT: fir.alloca !fir.array<?xi8>
// CHECK: fir.load %[[SLOT]]
// CHECK-NEXT: %[[SECOND:.*]] = fir.convert
// CHECK-NEXT: llvm.intr.stackrestore %[[SECOND]]
// CHECK-NEXT: fir.call @again()
func.func @two_ways_in(%n: index, %skip: i1) {
  cf.cond_br %skip, ^second, ^first
^first:
  %0 = fir.alloca !fir.array<?xi8>, %n
  cf.br ^second
^second:
  %1 = fir.call @again() : () -> i1
  cf.cond_br %1, ^first, ^done
^done:
  return
}

// The inner loop saves the stack pointer after the outer one's temporary is made.
// CHECK-LABEL: func.func @nested(
// CHECK: llvm.intr.stacksave
// CHECK: llvm.intr.stackrestore
// CHECK: fir.alloca !fir.array<?xi16>
// CHECK: llvm.intr.stacksave
// CHECK: llvm.intr.stackrestore
// CHECK: fir.alloca !fir.array<?xi32>
func.func @nested(%n: index) {
  fir.do_loop %i = %n to %n step %n {
    %0 = fir.alloca !fir.array<?xi16>, %n
    fir.do_loop %j = %n to %n step %n {
      %1 = fir.alloca !fir.array<?xi32>, %n
    }
  }
  return
}

// CHECK-LABEL: func.func @nothing_grows(
// CHECK-NOT: llvm.intr
func.func @nothing_grows(%n: index) {
  fir.do_loop %i = %n to %n step %n {
    %0 = fir.alloca !fir.array<9xi8>
  }
  %1 = fir.alloca !fir.array<?xi8>, %n
  return
}
