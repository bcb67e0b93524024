//! The CPU, features and ABI variant: each platform's defaults, and the overrides that it accepts.

use std::str::FromStr;

use super::triple::{Arch, Env, Os, Triple};
use crate::{Error, Result};

/// Whether floating-point hardware is used, as selected by `-mfloat-abi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatAbi {
    /// Reals are passed in integer registers, and library calls do the arithmetic.
    Soft,
    /// Reals are passed in integer registers, and the hardware does the arithmetic.
    SoftFp,
    /// Reals are passed in floating-point registers.
    Hard,
}

impl FloatAbi {
    fn name(self) -> &'static str {
        match self {
            Self::Soft => "soft",
            Self::SoftFp => "softfp",
            Self::Hard => "hard",
        }
    }
}

impl FromStr for FloatAbi {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [Self::Soft, Self::SoftFp, Self::Hard];
        known.into_iter().find(|abi| abi.name() == text).ok_or_else(|| Error::BadOption {
            target: "any target".into(),
            option: "float ABI",
            value: text.into(),
            reason: "the choices are soft, softfp and hard".into(),
        })
    }
}

/// The options that refine a triple. The defaults are those of the platform's C compiler.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TargetOptions {
    /// LLVM's name for the processor. Only LLVM can tell whether it exists.
    pub cpu: Option<String>,
    /// LLVM features such as `+avx2,-fma`, applied after the platform's own.
    pub features: String,
    /// `-mfloat-abi`.
    pub float_abi: Option<FloatAbi>,
    /// `-mabi`, such as `lp64` or `elfv2`.
    pub abi_name: Option<String>,
}

/// The options with every default filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Selection {
    pub cpu: String,
    pub features: String,
    pub float_abi: FloatAbi,
    pub abi_name: Option<&'static str>,
}

/// Checks the options. On Arm it also updates the triple, because LLVM reads the float ABI from it.
pub(super) fn select(triple: &mut Triple, options: &TargetOptions) -> Result<Selection> {
    let abi_name = abi_name(triple, options)?;
    let float_abi = float_abi(triple, options, abi_name)?;
    triple.hard_float = triple.arch == Arch::Arm && float_abi == FloatAbi::Hard;

    let cpu = options.cpu.as_deref().filter(|cpu| !cpu.is_empty());
    let defaults = default_features(triple, float_abi, abi_name, cpu.is_some());
    let features = defaults.split(',').chain(options.features.split(',')).map(str::trim);
    let features: Vec<_> = features.filter(|feature| !feature.is_empty()).collect();
    check_features(triple, float_abi, abi_name, &features)?;
    let cpu = cpu.unwrap_or(default_cpu(triple)).into();
    Ok(Selection { cpu, features: features.join(","), float_abi, abi_name })
}

fn bad(triple: &Triple, option: &'static str, value: &str, reason: impl Into<String>) -> Error {
    Error::BadOption { target: triple.llvm(), option, value: value.into(), reason: reason.into() }
}

fn abi_name(triple: &Triple, options: &TargetOptions) -> Result<Option<&'static str>> {
    let soft = match options.float_abi {
        Some(float_abi) => float_abi != FloatAbi::Hard,
        None => triple.os == Os::None && !triple.hard_float,
    };
    // The default comes first.
    let choices: &[&str] = match triple.arch {
        Arch::AArch64 if triple.os == Os::MacOs => &["darwinpcs"],
        Arch::AArch64 => &["aapcs"],
        Arch::Arm if triple.os == Os::None => &["aapcs", "aapcs-linux"],
        Arch::Arm => &["aapcs-linux", "aapcs"],
        Arch::RiscV64 if soft => &["lp64", "lp64f", "lp64d"],
        Arch::RiscV64 => &["lp64d", "lp64f", "lp64"],
        Arch::RiscV32 if soft => &["ilp32", "ilp32f", "ilp32d"],
        Arch::RiscV32 => &["ilp32d", "ilp32f", "ilp32"],
        Arch::LoongArch64 if soft => &["lp64s", "lp64d"],
        Arch::LoongArch64 => &["lp64d", "lp64s"],
        Arch::PowerPc64 if triple.os == Os::Aix => &[],
        Arch::PowerPc64 if (triple.os, triple.env) == (Os::Linux, Env::Gnu) => &["elfv1", "elfv2"],
        Arch::PowerPc64 | Arch::PowerPc64Le => &["elfv2"],
        _ => &[],
    };
    let Some(wanted) = options.abi_name.as_deref().filter(|name| !name.is_empty()) else {
        return Ok(choices.first().copied());
    };
    match choices.iter().find(|&&name| name == wanted) {
        Some(name) => Ok(Some(name)),
        None if choices.is_empty() => Err(bad(triple, "ABI", wanted, "it has only one")),
        None => Err(bad(triple, "ABI", wanted, format!("it has {}", choices.join(", ")))),
    }
}

/// The size in bytes of the widest real that a RISC-V or LoongArch ABI passes in a floating-point
/// register.
pub(super) fn float_register_bytes(abi_name: Option<&str>) -> u64 {
    match abi_name {
        Some("lp64d" | "ilp32d") => 8,
        Some("lp64f" | "ilp32f") => 4,
        _ => 0,
    }
}

fn float_abi(triple: &Triple, options: &TargetOptions, name: Option<&str>) -> Result<FloatAbi> {
    let refuse = |wanted: FloatAbi, reason| Err(bad(triple, "float ABI", wanted.name(), reason));
    match (triple.arch, options.float_abi) {
        (Arch::Arm, Some(wanted)) => Ok(wanted),
        (Arch::Arm, None) if !triple.hard_float => Ok(FloatAbi::Soft),
        (Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64, wanted) => {
            let hard = float_register_bytes(name) != 0;
            match wanted {
                Some(wanted) if (wanted == FloatAbi::Hard) != hard => {
                    refuse(wanted, "the ABI name contradicts it")
                }
                Some(wanted) => Ok(wanted),
                None => Ok(if hard { FloatAbi::Hard } else { FloatAbi::Soft }),
            }
        }
        (_, None | Some(FloatAbi::Hard)) => Ok(FloatAbi::Hard),
        (_, Some(wanted)) => refuse(wanted, "only hard is supported"),
    }
}

fn default_cpu(triple: &Triple) -> &str {
    match (triple.arch, triple.os) {
        (Arch::X86_64, Os::MacOs) => "core2",
        (Arch::X86_64, _) => "x86-64",
        (Arch::X86, Os::NetBsd) => "i486",
        (Arch::X86, Os::OpenBsd) => "i586",
        (Arch::X86, _) if triple.arch_name == "i386" => "i686",
        (Arch::X86, _) => &triple.arch_name,
        (Arch::AArch64, Os::MacOs) => "apple-m1",
        (Arch::AArch64 | Arch::Arm | Arch::Wasm32, _) => "generic",
        (Arch::RiscV64, _) => "generic-rv64",
        (Arch::RiscV32, _) => "generic-rv32",
        (_, Os::Aix) => "pwr7",
        (Arch::PowerPc, _) => "ppc",
        (Arch::PowerPc64, _) => "ppc64",
        (Arch::PowerPc64Le, _) => "ppc64le",
        (Arch::S390x, _) => "z196",
        (Arch::Sparc64, _) => "v9",
        // LLVM's "loongarch64" would bring LSX, which not every processor or emulator has.
        (Arch::LoongArch64, _) => "generic-la64",
        (Arch::Nvptx64, _) => "sm_80",
        (Arch::AmdGcn, _) => "gfx90a",
    }
}

fn default_features(
    triple: &Triple,
    float_abi: FloatAbi,
    abi_name: Option<&str>,
    cpu_chosen: bool,
) -> &'static str {
    let soft = float_abi == FloatAbi::Soft;
    match triple.arch {
        Arch::AArch64 => "+fp-armv8,+neon",
        Arch::Arm if soft => "+soft-float,+strict-align",
        Arch::Arm if cpu_chosen => "",
        // Debian's baseline. LLVM's ARMv7 would assume NEON and 32 double registers.
        Arch::Arm if triple.arch_name == "arm" || triple.arch_name.contains("v7") => {
            "+vfp3d16,-d32,-neon"
        }
        Arch::Arm => "+vfp2",
        Arch::RiscV64 | Arch::RiscV32 if soft => "+m,+a,+c",
        Arch::RiscV64 | Arch::RiscV32 if float_register_bytes(abi_name) == 4 => "+m,+a,+f,+c",
        Arch::RiscV64 | Arch::RiscV32 => "+m,+a,+f,+d,+c",
        Arch::PowerPc if triple.os != Os::Aix => "+secure-plt",
        Arch::LoongArch64 if soft => "+64bit,+ual,-lsx,-d,-f",
        Arch::LoongArch64 if cpu_chosen => "+64bit,+f,+d,+ual",
        Arch::LoongArch64 => "+64bit,+f,+d,+ual,-lsx",
        _ => "",
    }
}

/// Refuses features with which LLVM would silently pass values somewhere else.
fn check_features(
    triple: &Triple,
    float_abi: FloatAbi,
    abi_name: Option<&str>,
    features: &[&str],
) -> Result<()> {
    if let Some(unsigned) = features.iter().find(|feature| !feature.starts_with(['+', '-'])) {
        return Err(bad(triple, "feature", unsigned, "a feature starts with + or -"));
    }
    let forbidden: &[&str] = match triple.arch {
        Arch::X86_64 => &["+soft-float", "-x87", "-sse", "-sse2"],
        Arch::X86 => &["+soft-float", "-x87"],
        Arch::AArch64 => &["-fp-armv8"],
        Arch::Arm if float_abi == FloatAbi::Hard => &["+soft-float", "-fpregs"],
        Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64 => match float_register_bytes(abi_name) {
            8 => &["+e", "-f", "-d"],
            4 => &["+e", "-f"],
            _ => &["+e"],
        },
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le => &["-hard-float", "+spe"],
        Arch::S390x | Arch::Sparc64 => &["+soft-float"],
        _ => &[],
    };
    for &feature in forbidden {
        let last = features.iter().rev().find(|given| given[1..] == feature[1..]);
        if last == Some(&feature) {
            return Err(bad(triple, "feature", feature, "it would change the calling convention"));
        }
    }
    Ok(())
}
