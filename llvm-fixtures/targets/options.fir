// The CPU, features, float ABI and ABI name select the convention and the code.
// RUN-HARD: compile --target arm-linux-gnueabi --float-abi hard
// RUN-SOFT: compile --target arm-linux-gnueabihf --float-abi softfp
// RUN-LP64: compile --target riscv64 --abi lp64
// RUN-CPU: compile --target s390x --cpu z14 --features=-vector
// HARD: define void @take([2 x float] %0)
// SOFT: define void @take([2 x i32] %0)
// LP64: define void @take(i64 %0)
// CPU: "target-cpu"="z14" "target-features"="-vector"

// REFUSE-ARCH: compile --target mips-linux-gnu
// REFUSE-SYSTEM: compile --target s390x-windows
// REFUSE-FEATURE: compile --target aarch64-linux-gnu --features=-fp-armv8
// REFUSE-ABI: compile --target riscv64 --abi elfv2
// ARCH: unknown target `mips-linux-gnu`: the architectures are x86_64, i686,
// SYSTEM: the systems for this architecture are linux
// FEATURE: it would change the calling convention
// ABI: it has lp64d, lp64f, lp64
func.func @take(%z: complex<f32>) {
  return
}
