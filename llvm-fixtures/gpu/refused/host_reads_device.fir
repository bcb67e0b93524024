// flang's runtime would read the device's memory from the host.
// REFUSE: compile
func.func private @_FortranASumReal4(!fir.box<none>) -> f32 attributes {fir.runtime}
func.func @host(%a: !fir.box<!fir.array<?xf32>> {cuf.data_attr = #cuf.cuda<device>}) -> f32 {
  %0 = fir.declare %a {data_attr = #cuf.cuda<device>, uniq_name = "_QFhostEa"} : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  %1 = fir.convert %0 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<none>
  // CHECK: host_reads_device.fir:[[@LINE+1]]:{{.*}}the host cannot reach device memory in `SumReal4`
  %2 = fir.call @_FortranASumReal4(%1) : (!fir.box<none>) -> f32
  return %2 : f32
}
