// A gpu.launch that uses values, a function and a constant of the host. It exits with 0 if
// out[b][t] = offset + table[b] * t.
fir.global internal @table(dense<[3, 5]> : tensor<2xi64>) constant : !fir.array<2xi64>

func.func @scaled(%block: index, %thread: index) -> i64 {
  %table = fir.address_of(@table) : !fir.ref<!fir.array<2xi64>>
  %at = fir.coordinate_of %table, %block : (!fir.ref<!fir.array<2xi64>>, index) -> !fir.ref<i64>
  %factor = fir.load %at : !fir.ref<i64>
  %wide = fir.convert %thread : (index) -> i64
  %product = arith.muli %factor, %wide : i64
  return %product : i64
}

func.func @main(%offset: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc (%c2) : memref<?x4xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %product = fir.call @scaled(%bx, %tx) : (index, index) -> i64
    %wide = arith.extsi %offset : i32 to i64
    %sum = arith.addi %product, %wide : i64
    memref.store %sum, %out[%bx, %tx] : memref<?x4xi64>
    gpu.terminator
  }
  %rows = memref.dim %out, %c1 : memref<?x4xi64>
  %back = memref.alloc(%rows) : memref<2x?xi64>
  gpu.memcpy %back, %out : memref<2x?xi64>, memref<?x4xi64>
  %found = memref.load %back[%c1, %c3] : memref<2x?xi64>
  memref.dealloc %back : memref<2x?xi64>
  gpu.dealloc %out : memref<?x4xi64>

  // The offset is the number of command-line arguments, 1.
  %expected = arith.constant 16 : i64
  %is_wrong = arith.cmpi ne, %found, %expected : i64
  %status = arith.extui %is_wrong : i1 to i32
  return %status : i32
}
