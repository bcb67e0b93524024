// On MinGW a complex(4) returns in an integer register and a complex(8) in memory, also where the
// caller knows the function by other argument types.
// RUN: compile --target x86_64-w64-mingw32
// CHECK: declare i64 @single(ptr)
// CHECK: declare void @double(ptr sret({ double, double }) align 8, ptr)
func.func private @single(!fir.ref<i32>) -> complex<f32>
func.func private @double(!fir.ref<i32>) -> complex<f64>
func.func @user(%x: !fir.ref<f32>) {
  %0 = fir.address_of(@single) : (!fir.ref<i32>) -> complex<f32>
  %1 = fir.convert %0 : ((!fir.ref<i32>) -> complex<f32>) -> ((!fir.ref<f32>) -> complex<f32>)
  // CHECK: call i64 @single(ptr %0)
  %2 = fir.call %1(%x) : (!fir.ref<f32>) -> complex<f32>
  %3 = fir.address_of(@double) : (!fir.ref<i32>) -> complex<f64>
  %4 = fir.convert %3 : ((!fir.ref<i32>) -> complex<f64>) -> ((!fir.ref<f32>) -> complex<f64>)
  // CHECK: call void @double(ptr sret({ double, double }) align 8 %{{[0-9]+}}, ptr %0)
  %5 = fir.call %4(%x) : (!fir.ref<f32>) -> complex<f64>
  return
}
