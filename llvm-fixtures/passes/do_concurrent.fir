// RUN: opt --passes do-concurrent
// RUN-FLAT: opt --passes control-flow

func.func private @start(!fir.ref<i32>)
func.func private @work(index, index, !fir.ref<i32>, !fir.ref<f32>)
func.func private @finish(!fir.ref<i32>)

// CHECK-NOT: fir.local
fir.local {type = local_init} @counter : i32 init {
^bb0(%outer: !fir.ref<i32>, %inner: !fir.ref<i32>):
  fir.call @start(%inner) : (!fir.ref<i32>) -> ()
  fir.yield(%inner : !fir.ref<i32>)
} copy {
^bb0(%outer: !fir.ref<i32>, %inner: !fir.ref<i32>):
  %0 = fir.load %outer : !fir.ref<i32>
  fir.store %0 to %inner : !fir.ref<i32>
  fir.yield(%inner : !fir.ref<i32>)
} dealloc {
^bb0(%inner: !fir.ref<i32>):
  fir.call @finish(%inner) : (!fir.ref<i32>) -> ()
  fir.yield
}

fir.declare_reduction @sum : f32 init {
^bb0(%0: f32):
  %zero = arith.constant 0.0 : f32
  fir.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %0 = arith.addf %a, %b : f32
  fir.yield(%0 : f32)
}

// CHECK: func.func @loop(%[[M:[^:]*]]: index, %[[N:[^:]*]]: index, %[[OUTER:[^:]*]]: !fir.ref<i32>, %[[TOTAL:[^:]*]]:
// CHECK: fir.do_loop %[[I:.*]] = %{{.*}} to %[[M]] step %{{.*}} unordered {
// CHECK: fir.do_loop %[[J:.*]] = %{{.*}} to %[[N]] step %{{.*}} unordered attributes {loopAnnotation
// CHECK: %[[INNER:.*]] = fir.alloca i32
// CHECK: fir.call @start(%[[INNER]])
// CHECK: %[[COPY:.*]] = fir.load %[[OUTER]]
// CHECK: fir.store %[[COPY]] to %[[INNER]]
// CHECK: fir.call @work(%[[I]], %[[J]], %[[INNER]], %[[TOTAL]])
// CHECK: fir.call @finish(%[[INNER]])
// FLAT: fir.call @finish(
// FLAT: cf.br {{.*}}loop_annotation
func.func @loop(%m: index, %n: index, %counter: !fir.ref<i32>, %total: !fir.ref<f32>) {
  %one = arith.constant 1 : index
  fir.do_concurrent {
    fir.do_concurrent.loop (%i, %j) = (%one, %one) to (%m, %n) step (%one, %one) local(@counter %counter -> %own : !fir.ref<i32>) reduce(@sum #fir.reduce_attr<add> %total -> %part : !fir.ref<f32>) {
      fir.call @work(%i, %j, %own, %part) : (index, index, !fir.ref<i32>, !fir.ref<f32>) -> ()
    } {loopAnnotation = #llvm.loop_annotation<mustProgress = true>}
  }
  return
}
