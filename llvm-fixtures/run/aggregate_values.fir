// Records are values: one that was loaded outlives a store to its source, and two can swap places
// round a loop.
// EXECUTE: -O0
// EXECUTE: -O2
!t = !fir.type<t{a:i32,b:!fir.array<5xi32>}>
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %zeros = fir.zero_bits !t
  %first = fir.insert_value %zeros, %one, [0 : index] : (!t, i32) -> !t
  %second = fir.insert_value %first, %two, [0 : index] : (!t, i32) -> !t
  %memory = fir.alloca !t
  fir.store %first to %memory : !fir.ref<!t>
  %loaded = fir.load %memory : !fir.ref<!t>
  fir.store %second to %memory : !fir.ref<!t>
  %swapped:2 = fir.do_loop %i = %c1 to %c3 step %c1 iter_args(%x = %loaded, %y = %second) -> (!t, !t) {
    fir.result %y, %x : !t, !t
  }
  %x = fir.extract_value %swapped#0, [0 : index] : (!t) -> i32
  %y = fir.extract_value %swapped#1, [0 : index] : (!t) -> i32
  %x_error = arith.xori %x, %two : i32
  %y_error = arith.xori %y, %one : i32
  %status = arith.ori %x_error, %y_error : i32
  return %status : i32
}
