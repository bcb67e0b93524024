// Blank COMMON may have another size in each object, which only a common symbol allows.
// RUN-ELF: compile --target riscv32-linux-gnu
// REFUSE: compile --target wasm32-wasip1
// ELF: @__BLNK__ = common global
// CHECK: blank_common.fir:[[@LINE+1]]:1: error: {{.*}} WebAssembly has no blank COMMON
fir.global common @__BLNK__(dense<0> : vector<8xi8>) : !fir.array<8xi8>
