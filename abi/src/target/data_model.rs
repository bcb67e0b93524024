//! Each platform's scalar types, and LLVM's description of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::triple::{Arch, Env, Os, Triple};
use crate::layout::BitFields;
use crate::{DataLayout, Endianness, FloatKind, Layout};

pub(super) fn pointer_bytes(arch: Arch) -> u64 {
    match arch {
        Arch::X86 | Arch::Arm | Arch::RiscV32 | Arch::PowerPc | Arch::Wasm32 => 4,
        _ => 8,
    }
}

pub(super) fn long_double(triple: &Triple) -> FloatKind {
    match triple.arch {
        Arch::X86_64 | Arch::X86 if triple.env != Env::Msvc => FloatKind::X87,
        Arch::AArch64 if !matches!(triple.os, Os::MacOs | Os::Windows) => FloatKind::Quad,
        Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64 => FloatKind::Quad,
        Arch::S390x | Arch::Sparc64 | Arch::Wasm32 => FloatKind::Quad,
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le if is_glibc(triple) => {
            FloatKind::DoubleDouble
        }
        _ => FloatKind::Double,
    }
}

fn is_glibc(triple: &Triple) -> bool {
    (triple.os, triple.env) == (Os::Linux, Env::Gnu)
}

pub(super) fn char_is_signed(triple: &Triple) -> bool {
    match triple.arch {
        Arch::AArch64 => matches!(triple.os, Os::MacOs | Os::Windows),
        Arch::Arm | Arch::RiscV64 | Arch::RiscV32 | Arch::S390x => false,
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le => false,
        _ => true,
    }
}

/// Whether a C compiler for the platform has the type.
fn has_float(triple: &Triple, kind: FloatKind) -> bool {
    use Arch::*;
    let sixteen_bits = matches!(
        triple.arch,
        X86_64 | AArch64 | RiscV64 | RiscV32 | LoongArch64 | Nvptx64 | AmdGcn
    );
    kind == long_double(triple)
        || match kind {
            FloatKind::Single | FloatKind::Double => true,
            FloatKind::Half => sixteen_bits || triple.arch == S390x,
            FloatKind::BFloat => sixteen_bits,
            FloatKind::Quad => match triple.arch {
                X86_64 | X86 => {
                    triple.env != Env::Msvc && !matches!(triple.os, Os::MacOs | Os::None)
                }
                PowerPc64Le => is_glibc(triple),
                _ => false,
            },
            FloatKind::X87 | FloatKind::DoubleDouble => false,
        }
}

fn bit_fields(triple: &Triple) -> BitFields {
    match (triple.arch, triple.os) {
        _ if triple.env == Env::Msvc => BitFields::Microsoft,
        (Arch::X86_64, Os::Windows) => BitFields::GccForMinGw,
        (_, Os::Windows) => BitFields::ClangForMinGw,
        (_, Os::Aix) => BitFields::Aix,
        (Arch::AArch64 | Arch::Arm, os) if os != Os::MacOs => BitFields::Aapcs,
        _ => BitFields::SystemV,
    }
}

pub(super) fn data_layout(triple: &Triple, name: Arc<str>, vector_sizes: &[u64]) -> DataLayout {
    let arch = triple.arch;
    let aix = triple.os == Os::Aix;
    let integer_align = |bits: u32| match (arch, bits) {
        (Arch::X86, 64) => 4,
        // 32-bit targets have no such C type, so they follow LLVM.
        (Arch::S390x | Arch::Arm | Arch::RiscV32 | Arch::PowerPc, 128) => 8,
        _ => u64::from(bits / 8),
    };
    let float_align = |kind: FloatKind| match (arch, kind) {
        (Arch::X86, FloatKind::Double | FloatKind::X87) => 4,
        (_, FloatKind::Double) if aix => 4,
        (Arch::S390x, FloatKind::Quad) => 8,
        _ => kind.bytes().next_power_of_two(),
    };
    let short_pointers: &[u32] = match arch {
        Arch::AmdGcn => &[2, 3, 5, 6],
        Arch::Nvptx64 => &[6],
        _ => &[],
    };
    let floats = FloatKind::ALL.into_iter().filter(|&kind| has_float(triple, kind));
    DataLayout {
        triple: name,
        endianness: match arch {
            Arch::PowerPc | Arch::PowerPc64 | Arch::S390x | Arch::Sparc64 => Endianness::Big,
            _ => Endianness::Little,
        },
        integers: BTreeMap::from([8, 16, 32, 64, 128].map(|bits| (bits, integer_align(bits)))),
        floats: floats.map(|kind| (kind, float_align(kind))).collect(),
        pointer: Layout::new(pointer_bytes(arch), pointer_bytes(arch)),
        other_pointers: short_pointers.iter().map(|&space| (space, Layout::new(4, 4))).collect(),
        max_vector_align: match arch {
            Arch::Arm => 8,
            Arch::S390x if !vector_sizes.is_empty() => 8,
            Arch::X86_64 if triple.os == Os::MacOs => vector_sizes[vector_sizes.len() - 1],
            Arch::AArch64 => 16,
            _ => u64::MAX,
        },
        power_alignment: aix,
        bit_fields: bit_fields(triple),
    }
}

/// The data-layout string that LLVM 22's back end requires for the platform.
pub(super) fn llvm_data_layout(triple: &Triple, abi_name: Option<&str>) -> String {
    const SEGMENTS: &str = "p270:32:32-p271:32:32-p272:64:64";
    const MMA: &str = "-S128-v256:256:256-v512:512:512";
    let mangling = match triple.os {
        Os::MacOs => "m:o",
        Os::Windows => "m:w",
        _ => "m:e",
    };
    match (triple.arch, triple.os) {
        (Arch::X86_64, _) => {
            format!("e-{mangling}-{SEGMENTS}-i64:64-i128:128-f80:128-n8:16:32:64-S128")
        }
        (Arch::X86, _) => {
            format!("e-m:e-p:32:32-{SEGMENTS}-i128:128-f64:32:64-f80:32-n8:16:32-S128")
        }
        (Arch::AArch64, os) => {
            let narrow = match os {
                Os::MacOs => "",
                Os::Windows => "-p:64:64-i32:32",
                _ => "-i8:8:32-i16:16:32",
            };
            format!("e-{mangling}-{SEGMENTS}{narrow}-i64:64-i128:128-n32:64-S128-Fn32")
        }
        (Arch::Arm, _) => "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64".into(),
        (Arch::RiscV64 | Arch::LoongArch64, _) => {
            "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128".into()
        }
        (Arch::RiscV32, _) => "e-m:e-p:32:32-i64:64-n32-S128".into(),
        (Arch::PowerPc, Os::Aix) => "E-m:a-p:32:32-Fi32-i64:64-n32-f64:32:64".into(),
        (Arch::PowerPc, _) => "E-m:e-p:32:32-Fn32-i64:64-n32".into(),
        (Arch::PowerPc64, Os::Aix) => format!("E-m:a-Fi64-i64:64-i128:128-n32:64-f64:32:64{MMA}"),
        (Arch::PowerPc64 | Arch::PowerPc64Le, os) => {
            let order = if triple.arch == Arch::PowerPc64 { 'E' } else { 'e' };
            let functions = if abi_name == Some("elfv1") { "Fi64" } else { "Fn32" };
            let vectors = if os == Os::Linux { MMA } else { "" };
            format!("{order}-m:e-{functions}-i64:64-i128:128-n32:64{vectors}")
        }
        (Arch::S390x, _) => "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64".into(),
        (Arch::Sparc64, _) => "E-m:e-i64:64-i128:128-n32:64-S128".into(),
        (Arch::Wasm32, _) => {
            "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20".into()
        }
        (Arch::Nvptx64, _) => "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64".into(),
        (Arch::AmdGcn, _) => "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-\
            p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-\
            v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-\
            ni:7:8:9"
            .into(),
    }
}
