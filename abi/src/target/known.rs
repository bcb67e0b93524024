//! The targets that the tests cover.

/// How a target's convention is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verification {
    /// As [`Self::ComparedWithClang`], and calls run in both directions against code from the
    /// platform's C compiler.
    Run {
        /// The C compiler's command.
        compiler: &'static str,
        /// The emulator that runs the target's programs.
        emulator: &'static str,
    },
    /// Layouts and LLVM declarations are compared with clang's for random signatures.
    ComparedWithClang,
}

/// A target that the tests cover. Other combinations of the same architectures and systems are
/// accepted too, and follow the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct KnownTarget {
    /// A usual spelling of the triple.
    pub triple: &'static str,
    /// The name of its convention.
    pub convention: &'static str,
    /// How it is checked.
    pub verification: Verification,
}

const fn run(
    triple: &'static str,
    convention: &'static str,
    compiler: &'static str,
    emulator: &'static str,
) -> KnownTarget {
    KnownTarget { triple, convention, verification: Verification::Run { compiler, emulator } }
}

const fn compared(triple: &'static str, convention: &'static str) -> KnownTarget {
    KnownTarget { triple, convention, verification: Verification::ComparedWithClang }
}

/// Every target that the tests cover. Those whose programs are run come first.
pub const KNOWN_TARGETS: &[KnownTarget] = &[
    run("x86_64-linux-gnu", "System V", "x86_64-linux-gnu-gcc", "qemu-x86_64"),
    run("x86_64-w64-windows-gnu", "Windows x64", "x86_64-w64-mingw32-gcc", "wine"),
    run("i686-linux-gnu", "System V i386", "i686-linux-gnu-gcc", "qemu-i386"),
    run("aarch64-linux-gnu", "AAPCS64", "aarch64-linux-gnu-gcc", "qemu-aarch64"),
    run("arm-linux-gnueabihf", "AAPCS32 VFP", "arm-linux-gnueabihf-gcc", "qemu-arm"),
    run("riscv64-linux-gnu", "LP64D", "riscv64-linux-gnu-gcc", "qemu-riscv64"),
    run("powerpc-linux-gnu", "System V PowerPC", "powerpc-linux-gnu-gcc", "qemu-ppc"),
    run("powerpc64-linux-gnu", "ELFv1", "powerpc64-linux-gnu-gcc", "qemu-ppc64"),
    run("powerpc64le-linux-gnu", "ELFv2", "powerpc64le-linux-gnu-gcc", "qemu-ppc64le"),
    run("s390x-linux-gnu", "ELF s390x", "s390x-linux-gnu-gcc", "qemu-s390x"),
    run("sparc64-linux-gnu", "SPARC V9", "sparc64-linux-gnu-gcc", "qemu-sparc64"),
    run("loongarch64-linux-gnu", "LP64D", "clang-22", "qemu-loongarch64"),
    run("wasm32-unknown-unknown", "Basic C ABI", "clang-22", "node"),
    compared("x86_64-apple-darwin", "System V"),
    compared("arm64-apple-darwin", "Apple arm64"),
    compared("x86_64-pc-windows-msvc", "Windows x64"),
    compared("aarch64-pc-windows-msvc", "Windows arm64"),
    compared("aarch64-w64-windows-gnu", "Windows arm64"),
    compared("arm-linux-gnueabi", "AAPCS32"),
    compared("riscv32-linux-gnu", "ILP32D"),
    compared("riscv32-unknown-elf", "ILP32"),
    compared("riscv64-unknown-elf", "LP64"),
    compared("powerpc-ibm-aix", "AIX"),
    compared("powerpc64-ibm-aix", "AIX"),
    compared("x86_64-linux-musl", "System V"),
    compared("i686-linux-musl", "System V i386"),
    compared("aarch64-linux-musl", "AAPCS64"),
    compared("arm-linux-musleabihf", "AAPCS32 VFP"),
    compared("riscv64-linux-musl", "LP64D"),
    compared("powerpc64-linux-musl", "ELFv2"),
    compared("powerpc64le-linux-musl", "ELFv2"),
    compared("x86_64-unknown-freebsd", "System V"),
    compared("i686-unknown-freebsd", "System V i386"),
    compared("aarch64-unknown-freebsd", "AAPCS64"),
    compared("powerpc-unknown-freebsd", "System V PowerPC"),
    compared("powerpc64-unknown-freebsd", "ELFv2"),
    compared("x86_64-unknown-netbsd", "System V"),
    compared("i686-unknown-netbsd", "System V i386"),
    compared("x86_64-unknown-openbsd", "System V"),
    compared("i686-unknown-openbsd", "System V i386"),
    compared("sparc64-unknown-openbsd", "SPARC V9"),
    compared("wasm32-wasip1", "Basic C ABI"),
    compared("nvptx64-nvidia-cuda", "PTX"),
    compared("amdgcn-amd-amdhsa", "AMDGPU"),
];
