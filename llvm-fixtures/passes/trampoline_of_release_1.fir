// Release 1 lowered `fir.emboxproc` to LLVM's trampolines, and what it printed must still run.
// EXECUTE: -O0
// EXECUTE: -O2

module attributes {firabi.passes = ["procedures"]} {
  func.func private @inner(%link: !fir.ref<i32> {fir.host_assoc}) -> i32 {
    %0 = fir.load %link : !fir.ref<i32>
    return %0 : i32
  }

  func.func @main() -> i32 {
    %seven = arith.constant 7 : i32
    %link = fir.alloca i32
    fir.store %seven to %link : !fir.ref<i32>
    %inner = fir.address_of(@inner) : (!fir.ref<i32>) -> i32
    %buffer = fir.alloca !fir.array<6xi64>
    %0 = fir.convert %buffer : (!fir.ref<!fir.array<6xi64>>) -> !fir.ref<i8>
    %1 = fir.convert %inner : ((!fir.ref<i32>) -> i32) -> !fir.ref<i8>
    %2 = fir.convert %link : (!fir.ref<i32>) -> !fir.ref<i8>
    fir.call @llvm.init.trampoline(%0, %1, %2) : (!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) -> ()
    %3 = fir.call @llvm.adjust.trampoline(%0) : (!fir.ref<i8>) -> !fir.ref<i8>
    %4 = fir.convert %3 : (!fir.ref<i8>) -> (() -> i32)
    %5 = fir.call %4() : () -> i32
    %6 = arith.subi %5, %seven : i32
    return %6 : i32
  }

  func.func private @llvm.init.trampoline(!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) attributes {fir.runtime}
  func.func private @llvm.adjust.trampoline(!fir.ref<i8>) -> !fir.ref<i8> attributes {fir.runtime}
}
