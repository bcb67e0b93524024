// The operations of kernel loops, allocatables, votes and `atomiccas` read and print as flang writes them.
// RUN-SYNTAX: opt
// RUN-PTX: compile --device-only --emit asm -O2
// RUN-HOST: compile
func.func @host(%a: !fir.ref<!fir.box<!fir.heap<f32>>>, %from: !fir.box<f32>, %sum: !fir.ref<i32>, %stream: !fir.ref<i64>, %n: index, %size: i32) {
  // SYNTAX: cuf.allocate %{{.*}} : !fir.ref<!fir.box<!fir.heap<f32>>> source{{ ?}}(%{{.*}} : !fir.box<f32>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
  // HOST: call i32 @firabi_cuda_allocate_variable(
  %0 = cuf.allocate %a : !fir.ref<!fir.box<!fir.heap<f32>>> source(%from : !fir.box<f32>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
  // SYNTAX: cuf.kernel<<<*, (%{{.*}}, %{{.*}}), stream = %{{.*}} : !fir.ref<i64>>>> reduce(%{{.*}} : !fir.ref<i32> : [#fir.reduce_attr<add>]) (%{{.*}} : index, %{{.*}} : index) = (
  // HOST: call void @firabi_cuda_choose_stream(
  // HOST: call void @firabi_cuda_launch(
  // HOST: call ptr @firabi_cuda_collect(
  cuf.kernel<<<*, (%size, %size), stream = %stream : !fir.ref<i64>>>> reduce(%sum : !fir.ref<i32> : [#fir.reduce_attr<add>]) (%i : index, %j : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
    %1 = fir.convert %i : (index) -> i32
    fir.store %1 to %sum : !fir.ref<i32>
    "fir.end"() : () -> ()
  } {n = 2 : i64}
  // HOST: call i32 @firabi_cuda_deallocate_variable(
  %2 = cuf.deallocate %a : !fir.ref<!fir.box<!fir.heap<f32>>> {data_attr = #cuf.cuda<device>} -> i32
  return
}

// PTX-LABEL: .entry k(
func.func @k(%x: !fir.ref<i32> {cuf.data_attr = #cuf.cuda<device>}, %n: i32) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %0 = builtin.unrealized_conversion_cast %x : !fir.ref<i32> to !llvm.ptr
  // SYNTAX: llvm.cmpxchg %{{.*}} acq_rel monotonic : !llvm.ptr, i32
  // SYNTAX: llvm.extractvalue %{{.*}}[1] : !llvm.struct<(i32, i1)>
  // PTX: atom.acq_rel.sys.global.cas.b32
  %1 = llvm.cmpxchg %0, %n, %n acq_rel monotonic : !llvm.ptr, i32
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(i32, i1)>
  // SYNTAX: nvvm.vote.sync ballot %
  // PTX: vote.sync.ballot.b32
  %3 = nvvm.vote.sync ballot %n, %2 -> i32
  // SYNTAX: nvvm.barrier #nvvm.reduction<popc> %
  // PTX: bar.red.popc.u32
  %4 = nvvm.barrier #nvvm.reduction<popc> %3 -> i32
  // An `atom` that names no scope has the device's.
  // PTX: atom.global.add.u32
  %5 = llvm.atomicrmw add %0, %4 seq_cst : !llvm.ptr, i32
  return
}
