// A function that has the runtime's name and another signature is not the runtime's.
// tests/driver/fir_commands.rs checks the warning.
// RUN: opt --passes copy-in-out --verify-each
// CHECK: fir.call @_FortranAIsContiguous
func.func private @_FortranAIsContiguous(!fir.box<!fir.array<?xf32>>) -> complex<f32> attributes {fir.runtime}
func.func @f(%a: !fir.box<!fir.array<?xf32>>) -> complex<f32> {
  %0 = fir.call @_FortranAIsContiguous(%a) : (!fir.box<!fir.array<?xf32>>) -> complex<f32>
  return %0 : complex<f32>
}
