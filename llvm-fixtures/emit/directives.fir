// Loop directives reach LLVM, and volatile accesses stay.
// RUN: compile --emit llvm-ir
#unroll = #llvm.loop_unroll<disable = false, count = 4 : i64>
#hints = #llvm.loop_annotation<vectorize = <disable = true>, unroll = #unroll>
func.func @f(%n: index, %p: !fir.ref<i32, volatile>) {
  fir.do_loop %i = %n to %n step %n attributes {loopAnnotation = #hints} {
    // CHECK: load volatile i32
    %unused = fir.load %p : !fir.ref<i32, volatile>
  }
  // CHECK: br label %{{.*}}, !llvm.loop ![[LOOP:[0-9]+]]
  return
}
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[VECTORIZE:[0-9]+]], ![[UNROLL:[0-9]+]]}
// CHECK: ![[VECTORIZE]] = !{!"llvm.loop.vectorize.enable", i1 false}
// CHECK: ![[UNROLL]] = !{!"llvm.loop.unroll.count", i32 4}
