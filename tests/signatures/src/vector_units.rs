//! CPUs that pass more vectors than their platform's baseline does.

use firabi_abi::{Target, TargetOptions};

#[derive(Debug)]
pub struct VectorUnit {
    pub triple: &'static str,
    /// LLVM's name for the CPU, or for a feature if it starts with `+`.
    pub choice: &'static str,
    /// What selects it for gcc and clang.
    pub flag: &'static str,
    /// The CPU for qemu to emulate. `None` if its programs are not run.
    pub emulated: Option<&'static str>,
}

const fn unit(
    triple: &'static str,
    choice: &'static str,
    flag: &'static str,
    emulated: Option<&'static str>,
) -> VectorUnit {
    VectorUnit { triple, choice, flag, emulated }
}

pub const VECTOR_UNITS: &[VectorUnit] = &[
    unit("x86_64-linux-gnu", "x86-64-v3", "-march=x86-64-v3", Some("max")),
    unit("i686-linux-gnu", "haswell", "-march=haswell", Some("max")),
    unit("arm-linux-gnueabihf", "+neon", "-mfpu=neon", Some("max")),
    unit("powerpc-linux-gnu", "+altivec", "-maltivec", Some("g4")),
    unit("s390x-linux-gnu", "z13", "-march=z13", Some("max")),
    unit("wasm32-unknown-unknown", "+simd128", "-msimd128", Some("")),
    unit("x86_64-linux-gnu", "x86-64-v4", "-march=x86-64-v4", None),
    unit("i686-linux-gnu", "+avx512f", "-mavx512f", None),
    unit("s390x-linux-gnu", "+vector", "-mvx", None),
    unit("x86_64-apple-darwin", "+avx", "-mavx", None),
    unit("x86_64-pc-windows-msvc", "x86-64-v4", "-march=x86-64-v4", None),
];

impl VectorUnit {
    /// What selects it for `firabi`.
    pub fn firabi_flag(&self) -> String {
        format!(
            "--{}={}",
            if self.choice.starts_with('+') { "features" } else { "cpu" },
            self.choice
        )
    }

    pub fn target(&self) -> Target {
        let mut options = TargetOptions::default();
        match self.choice.starts_with('+') {
            true => options.features = self.choice.into(),
            false => options.cpu = Some(self.choice.into()),
        }
        Target::new(self.triple, &options).unwrap()
    }
}
