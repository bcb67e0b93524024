// RUN: compile --emit llvm-ir -o -
// flang keeps the slashes of a DEC `STRUCTURE`'s name, and makes up a name for each `%FILL`.

!reading = !fir.type<_QFT/reading/{id:i32,.F18.0:i32,level:f32}>

// CHECK: getelementptr {{.*}}i8, ptr %{{.*}}, i64 8
func.func @level(%sample: !fir.ref<!reading>) -> f32 {
  %0 = fir.coordinate_of %sample, level : (!fir.ref<!reading>) -> !fir.ref<f32>
  %1 = fir.load %0 : !fir.ref<f32>
  return %1 : f32
}
