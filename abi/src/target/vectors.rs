//! Which vectors a CPU has registers for. That decides how they are passed.
//!
//! Only LLVM knows every CPU and feature, so this errs on the side of too few: a vector that is
//! missing here is refused, whereas one too many would be passed in the wrong place.

use super::options::{FloatAbi, Selection};
use super::triple::{Arch, Os, Triple};

const WITH_SSE2: &str = "amdfam10 athlon-fx athlon64 athlon64-sse3 atom barcelona bonnell btver1 \
    core2 corei7 goldmont goldmont-plus k8 k8-sse3 nehalem nocona opteron opteron-sse3 penryn \
    pentium-m pentium4 prescott silvermont slm tremont westmere x86-64 x86-64-v2 yonah";

const WITH_AVX: &str = "alderlake arrowlake arrowlake-s bdver1 bdver2 bdver3 bdver4 broadwell \
    btver2 clearwaterforest core-avx-i core-avx2 corei7-avx gracemont grandridge haswell \
    ivybridge lunarlake meteorlake pantherlake raptorlake sandybridge sierraforest skylake \
    wildcatlake x86-64-v3 znver1 znver2 znver3";

const WITH_AVX512: &str = "cannonlake cascadelake cooperlake diamondrapids emeraldrapids \
    graniterapids graniterapids-d icelake-client icelake-server knl knm novalake rocketlake \
    sapphirerapids skx skylake-avx512 tigerlake x86-64-v4 znver4 znver5";

const WITH_ALTIVEC: &str = "7400 7450 970 future g4 g4+ g5 ppc64 ppc64le pwr6 pwr6x pwr7 pwr8 pwr9 \
    pwr10 pwr11 power6 power7 power8 power9 power10 power11";

const WITH_VECTOR_FACILITY: &str = "z13 z14 z15 z16 z17 arch11 arch12 arch13 arch14 arch15";

/// For 16, 32 and 64 bytes on x86: the features that bring the registers, and those without which
/// there are none.
const X86_FEATURES: [(&str, &str); 3] = [
    ("sse2 sse3 ssse3 sse4.1 sse4.2", "sse sse2"),
    ("avx avx2 fma f16c", "sse3 ssse3 sse4.1 sse4.2 avx"),
    ("avx512f avx512bw avx512cd avx512dq avx512vl avx512fp16 avx10.1", "avx2 fma f16c avx512f"),
];

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// Each feature in order, with whether it is turned on.
fn features(selection: &Selection) -> impl Iterator<Item = (bool, &str)> {
    let signed = selection.features.split(',').filter(|feature| !feature.is_empty());
    signed.map(|feature| (feature.starts_with('+'), &feature[1..]))
}

/// The sizes in bytes of the vectors that can be passed.
pub(super) fn sizes(triple: &Triple, selection: &Selection) -> &'static [u64] {
    // `needs` are the features whose removal takes `wanted` with them.
    let has = |cpus: &str, wanted: &str, needs: &str| {
        features(selection).fold(is_in(cpus, &selection.cpu), |has, (is_on, name)| match is_on {
            true => has || name == wanted,
            false => has && name != wanted && !needs.split(' ').any(|it| name.starts_with(it)),
        })
    };
    let has_altivec = || has(WITH_ALTIVEC, "altivec", "fpu");
    match triple.arch {
        Arch::X86_64 => &[8, 16, 32, 64][..1 + x86_level(selection, 1)],
        // gcc passes 8 bytes in MMX registers, which LLVM no longer uses.
        Arch::X86 => &[16, 32, 64][..x86_level(selection, 0)],
        Arch::AArch64 if has("", "neon", "fp-armv8") => &[8, 16],
        Arch::Arm if selection.float_abi != FloatAbi::Soft && has("", "neon", "d32 vfp fp") => {
            &[8, 16]
        }
        Arch::PowerPc64 | Arch::PowerPc64Le if triple.os != Os::Aix => &[16],
        Arch::PowerPc | Arch::PowerPc64 if has_altivec() => &[16],
        Arch::S390x if has(WITH_VECTOR_FACILITY, "vector", "soft-float") => &[4, 8, 16],
        Arch::Wasm32 if has("bleeding-edge", "simd128", "simd128") => &[16],
        // These pass a vector like a record of integers, whatever registers they have.
        Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64 => &[4, 8, 16, 32, 64],
        Arch::Nvptx64 | Arch::AmdGcn => &[4, 8, 16, 32, 64],
        _ => &[],
    }
}

/// 0 without SSE2, 1 with it, 2 with AVX and 3 with AVX-512.
fn x86_level(selection: &Selection, least: usize) -> usize {
    let cpus = [WITH_SSE2, WITH_AVX, WITH_AVX512];
    let of_cpu = cpus.iter().position(|list| is_in(list, &selection.cpu)).map_or(0, |at| at + 1);
    let level = features(selection).fold(of_cpu, |level, (is_on, name)| {
        let brings = X86_FEATURES.iter().position(|(list, _)| is_in(list, name));
        let takes = X86_FEATURES.iter().position(|(_, list)| is_in(list, name));
        match is_on {
            true => level.max(brings.map_or(0, |at| at + 1)),
            false => level.min(takes.unwrap_or(level)),
        }
    });
    level.max(least)
}
