// EXECUTE: -O0
// The square of either divisor overflows, yet (3 + i) / 2 and (3 + i) / 2i are exact.

func.func @is_quotient(%re: f64, %im: f64, %wanted_re: f64, %wanted_im: f64) -> i1 {
  %three = arith.constant 0x7E88000000000000 : f64
  %one = arith.constant 0x7E70000000000000 : f64
  %x = complex.create %three, %one : complex<f64>
  %y = complex.create %re, %im : complex<f64>
  %wanted = complex.create %wanted_re, %wanted_im : complex<f64>
  %quotient = complex.div %x, %y : complex<f64>
  %same = fir.cmpc "oeq", %quotient, %wanted : complex<f64>
  return %same : i1
}

func.func @main() -> i32 {
  %two = arith.constant 0x7E80000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %more = arith.constant 1.5 : f64
  %less = arith.constant -1.5 : f64
  %flat = fir.call @is_quotient(%two, %zero, %more, %half) : (f64, f64, f64, f64) -> i1
  %steep = fir.call @is_quotient(%zero, %two, %half, %less) : (f64, f64, f64, f64) -> i1
  %both = arith.andi %flat, %steep : i1
  %pass = arith.constant 0 : i32
  %fail = arith.constant 1 : i32
  %status = arith.select %both, %pass, %fail : i32
  return %status : i32
}
