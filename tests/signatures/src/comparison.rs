//! The differences that a comparison with clang's LLVM IR must ignore.

use firabi_abi::{Arch, FloatKind, Layout, Os, Signature, Target, Type};

use crate::declaration::{Declaration, LlvmType};
use crate::scalars;

/// Drops the values on which clang departs from the platform's own compiler.
pub fn without_disputed_values(target: &Target, mut signature: Signature) -> Signature {
    signature.arguments.retain(|ty| !follows_gcc(target, ty, false));
    signature.result.take_if(|ty| follows_gcc(target, ty, true));
    signature
}

/// The cases in docs/abi.md where clang is not the platform's compiler and departs from it. The
/// calls against gcc cover them.
fn follows_gcc(target: &Target, ty: &Type, is_result: bool) -> bool {
    let Layout { size, align, .. } = target.data_layout().layout(ty).unwrap();
    let has = |kind| scalars(target.data_layout(), ty).iter().any(|s| s.ty == Type::Float(kind));
    match (target.arch(), target.os()) {
        (Arch::X86_64, Os::Windows) if !target.is_msvc() => {
            *ty == Type::Float(FloatKind::Half)
                || is_result && (size == 0 || *ty == Type::Float(FloatKind::Quad))
        }
        (Arch::X86, Os::Linux | Os::NetBsd) => !is_result && align == 16,
        (Arch::PowerPc, Os::Linux) => matches!(ty, Type::Complex(_)),
        (Arch::PowerPc64Le, _) => has(FloatKind::Quad) && has(FloatKind::DoubleDouble),
        (Arch::Sparc64, _) => has_packed_record(ty) || !is_result && align == 16,
        _ => false,
    }
}

fn has_packed_record(ty: &Type) -> bool {
    matches!(ty, Type::Record(record)
        if record.is_packed() || record.fields().iter().any(has_packed_record))
}

impl Declaration {
    /// Removes differences that do not change where a value is passed.
    pub fn canonical(mut self, target: &Target) -> Self {
        // A CPU returns an aggregate scalar by scalar, whatever struct wraps them.
        if !target.is_gpu() {
            let fields = self.result.ty.flattened();
            self.result.ty = LlvmType::Struct { fields, packed: false };
        }
        for slot in self.parameters.iter_mut().chain([&mut self.result]) {
            let is_piece = slot.attributes.is_empty();
            let scalars = match &mut slot.ty {
                LlvmType::Struct { fields, .. } => &mut fields[..],
                ty => std::slice::from_mut(ty),
            };
            for scalar in scalars {
                let LlvmType::Scalar(name) = scalar else { continue };
                match (target.arch(), name.as_str()) {
                    // clang reads past the end of a trailing array, and takes padding for more lanes.
                    (Arch::X86_64, "half" | "bfloat" | "float" | "<2 x float>")
                    | (
                        Arch::X86_64,
                        "<2 x half>" | "<4 x half>" | "<2 x bfloat>" | "<4 x bfloat>",
                    ) => {
                        *name = "narrow reals".into();
                    }
                    // clang gives a record's bool one bit of its register, and the psABI a byte.
                    (Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64, "i1") if is_piece => {
                        *name = "i8".into();
                    }
                    _ => {}
                }
            }
        }
        for parameter in &mut self.parameters {
            // Arm passes a homogeneous struct in the same way as an array of its members.
            if target.arch() == Arch::Arm && matches!(parameter.ty, LlvmType::Struct { .. }) {
                let members = parameter.ty.flattened();
                assert!(members.iter().all(|member| *member == members[0]));
                parameter.ty = LlvmType::Array(members.len(), Box::new(members[0].clone()));
            }
        }
        self
    }
}
