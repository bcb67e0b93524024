// EXECUTE: -O0
// flang gives an unsigned selector cases without a sign. This interval spans the sign bit.

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %large = arith.constant -5 : i32
  %largest = arith.constant -1 : i32
  %selector = fir.convert %large : (i32) -> ui32
  fir.select_case %selector : ui32 [#fir.interval, %one, %largest, ^inside, unit, ^outside]
^inside:
  return %zero : i32
^outside:
  return %one : i32
}
