// A kernel that takes a string, a complex number and a record by value, and has shared and private
// memory of its own. The program exits with 0 if all of them arrive.
!pair = !fir.type<pair{n:i32,x:f32}>
!tile = memref<32xf64, #gpu.address_space<workgroup>>
!mine = memref<1xf32, #gpu.address_space<private>>

module attributes {gpu.container_module} {
  gpu.module @device [#nvvm.target<chip = "sm_80">] {
    func.func @square(%z: complex<f64>) -> complex<f64> {
      %0 = fir.mulc %z, %z : complex<f64>
      return %0 : complex<f64>
    }

    // out[t] = len(name) * (31 - t) + p.n * p.x + re(z * z), by way of thread 31 - t.
    gpu.func @fill(%name: !fir.boxchar<1>, %z: complex<f64>, %p: !pair, %out: memref<32xf64>)
        workgroup(%tile: !tile) private(%mine: !mine) kernel {
      %c0 = arith.constant 0 : index
      %c31 = arith.constant 31 : index
      %thread = gpu.thread_id x
      %length = fir.boxchar_len %name : (!fir.boxchar<1>) -> index
      %product = arith.muli %length, %thread : index
      %own = fir.convert %product : (index) -> f64
      memref.store %own, %tile[%thread] : !tile
      %n = fir.extract_value %p, [0 : index] : (!pair) -> i32
      %x = fir.extract_value %p, [1 : index] : (!pair) -> f32
      %times = fir.convert %n : (i32) -> f32
      %nx = arith.mulf %times, %x : f32
      memref.store %nx, %mine[%c0] : !mine
      gpu.barrier

      %mirror = arith.subi %c31, %thread : index
      %theirs = memref.load %tile[%mirror] : !tile
      %kept = memref.load %mine[%c0] : !mine
      %wide = fir.convert %kept : (f32) -> f64
      %squared = fir.call @square(%z) : (complex<f64>) -> complex<f64>
      %real = complex.re %squared : complex<f64>
      %partial = arith.addf %theirs, %wide : f64
      %sum = arith.addf %partial, %real : f64
      memref.store %sum, %out[%thread] : memref<32xf64>
      gpu.return
    }
  }

  func.func @main() -> i32 {
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c32 = arith.constant 32 : index
    %text = fir.alloca !fir.char<1,5>
    %name = fir.emboxchar %text, %c5 : (!fir.ref<!fir.char<1,5>>, index) -> !fir.boxchar<1>
    %re = arith.constant 3.0 : f64
    %im = arith.constant 2.0 : f64
    %z = complex.create %re, %im : complex<f64>
    %n = arith.constant 7 : i32
    %x = arith.constant 0.25 : f32
    %empty = fir.undefined !pair
    %half = fir.insert_value %empty, %n, [0 : index] : (!pair, i32) -> !pair
    %p = fir.insert_value %half, %x, [1 : index] : (!pair, f32) -> !pair

    %on_device = gpu.alloc () : memref<32xf64>
    %on_host = memref.alloca() : memref<32xf64>
    gpu.launch_func @device::@fill blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
        args(%name : !fir.boxchar<1>, %z : complex<f64>, %p : !pair, %on_device : memref<32xf64>)
    gpu.memcpy %on_host, %on_device : memref<32xf64>, memref<32xf64>
    gpu.dealloc %on_device : memref<32xf64>

    // 5 * 30 + 1.75 + 5
    %expected = arith.constant 156.75 : f64
    %found = memref.load %on_host[%c1] : memref<32xf64>
    %is_wrong = arith.cmpf une, %found, %expected : f64
    %status = arith.extui %is_wrong : i1 to i32
    return %status : i32
  }
}
