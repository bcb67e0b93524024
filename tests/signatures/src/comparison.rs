//! The differences that a comparison with clang's LLVM IR must ignore.

use std::fmt;

use firabi_abi::{Arch, Target};

use crate::declaration::{Declaration, LlvmType, Parameter};

/// The first place where our declaration differs from clang's.
pub struct Difference {
    /// `None` for the result, or for the position of the `...`.
    pub parameter: Option<usize>,
    text: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Declaration {
    pub fn difference(&self, clang: &Self) -> Option<Difference> {
        let differ = |parameter, ours: &dyn fmt::Debug, theirs: &dyn fmt::Debug| {
            Some(Difference { parameter, text: format!("ours {ours:?}, clang's {theirs:?}") })
        };
        let pair = |at| (self.parameters.get(at), clang.parameters.get(at));
        let count = self.parameters.len().max(clang.parameters.len());
        match (0..count).find(|&at| pair(at).0 != pair(at).1) {
            _ if self.result != clang.result => differ(None, &self.result, &clang.result),
            Some(at) => differ(Some(at), &pair(at).0, &pair(at).1),
            None if self.named != clang.named => differ(None, &self.named, &clang.named),
            None => None,
        }
    }

    /// Removes differences that do not change where a value is passed.
    pub fn canonical(mut self, target: &Target) -> Self {
        // A CPU returns an aggregate scalar by scalar, whatever struct wraps them.
        if !target.is_gpu() {
            let fields = self.result.ty.flattened();
            self.result.ty = LlvmType::Struct { fields, packed: false };
        }
        // Arm passes a homogeneous struct in the same way as an array of its members.
        for parameter in self.parameters.iter_mut().filter(|_| target.arch() == Arch::Arm) {
            if let LlvmType::Struct { .. } = parameter.ty {
                let members = parameter.ty.flattened();
                parameter.ty = LlvmType::Array(members.len(), Box::new(members[0].clone()));
            }
        }
        if target.arch() == Arch::X86_64 {
            self.split_wide_integers();
        }
        for slot in self.parameters.iter_mut().chain([&mut self.result]) {
            let is_piece = slot.attributes.is_empty();
            slot.ty.rename(&|name| register_class(target.arch(), name, is_piece));
        }
        self
    }

    /// On x86-64, an `i128` in registers is two `i64`.
    fn split_wide_integers(&mut self) {
        let (wide, half) = (LlvmType::Scalar("i128".into()), LlvmType::Scalar("i64".into()));
        let count = |it: &Parameter| 1 + usize::from(it.ty == wide);
        self.named = self.named.map(|named| self.parameters[..named].iter().map(count).sum());
        let split = |it: &Parameter| match it.ty == wide {
            true => vec![Parameter { ty: half.clone(), attributes: Vec::new() }; 2],
            false => vec![it.clone()],
        };
        self.parameters = self.parameters.iter().flat_map(split).collect();
        if self.result.ty.flattened() == [wide] {
            self.result.ty = LlvmType::Struct { fields: vec![half; 2], packed: false };
        }
    }
}

impl LlvmType {
    fn rename(&mut self, new_name: &impl Fn(&str) -> Option<String>) {
        match self {
            Self::Scalar(name) => *name = new_name(name).unwrap_or_else(|| name.clone()),
            Self::Array(_, element) => element.rename(new_name),
            Self::Struct { fields, .. } => fields.iter_mut().for_each(|it| it.rename(new_name)),
        }
    }
}

/// A common name for the types that the back end puts in the same place.
fn register_class(arch: Arch, name: &str, is_piece: bool) -> Option<String> {
    let (bits, is_vector) = (bits(name)?, name.starts_with('<'));
    let is_integer = name.starts_with('i') || name == "ptr";
    Some(match arch {
        Arch::Nvptx64 | Arch::AmdGcn => return None,
        // clang chooses how much of a register to name by the members that it happens to find.
        Arch::X86_64 if is_integer && is_piece => "general register".into(),
        Arch::X86_64 if !is_integer && bits <= 64 && name != "<1 x i64>" => "half of xmm".into(),
        Arch::X86_64 if name == "fp128" => "vector of 128".into(),
        // clang gives a record's bool one bit of its register, and the psABI a byte.
        Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64 if is_piece && bits == 1 => "i8".into(),
        // The members of a homogeneous aggregate may differ in their lanes or their 16-bit format.
        Arch::AArch64 if name == "bfloat" => "half".into(),
        _ if is_vector => format!("vector of {bits}"),
        _ => return None,
    })
}

fn bits(name: &str) -> Option<u64> {
    if let Some((lanes, lane)) = name.strip_prefix('<').and_then(|it| it.split_once(" x ")) {
        return Some(lanes.parse::<u64>().ok()? * bits(lane.trim_end_matches('>'))?);
    }
    match name {
        "half" | "bfloat" => Some(16),
        "float" => Some(32),
        "double" | "ptr" => Some(64),
        "fp128" => Some(128),
        _ => name.strip_prefix('i')?.parse().ok(),
    }
}
