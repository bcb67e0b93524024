// Each piece is read from its own offset, and a short record sits at the right end of its register.
// RUN-RISCV: compile -O2 --target riscv64-linux-gnu
// RUN-RIGHT: compile -O2 --target powerpc64-linux-gnu
// RUN-LEFT: compile -O2 --target sparc64-linux-gnu
!mixed = !fir.type<mixed{a:i8,b:f64}>
!short = !fir.type<short{a:i8,b:i8}>
func.func private @take_mixed(!mixed)
func.func private @take_short(!short)
func.func @user() {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %half = arith.constant 0.5 : f64
  %0 = fir.undefined !mixed
  %1 = fir.insert_value %0, %one, ["a", !mixed] : (!mixed, i8) -> !mixed
  %2 = fir.insert_value %1, %half, ["b", !mixed] : (!mixed, f64) -> !mixed
  // RISCV: @take_mixed(i8 1, double 5.000000e-01)
  fir.call @take_mixed(%2) : (!mixed) -> ()
  %3 = fir.undefined !short
  %4 = fir.insert_value %3, %one, ["a", !short] : (!short, i8) -> !short
  %5 = fir.insert_value %4, %two, ["b", !short] : (!short, i8) -> !short
  // 0x0201, 0x0102 and 0x0102000000000000
  // RISCV: @take_short(i64 513)
  // RIGHT: @take_short(i16 258)
  // LEFT: @take_short(i64 72620543991349248)
  fir.call @take_short(%5) : (!short) -> ()
  return
}
