//! AArch64: Procedure Call Standard for the Arm 64-bit Architecture (AAPCS64), "Parameter passing
//! rules" and "Result return", with the changes in Apple's "Writing ARM64 code for Apple platforms".
//!
//! LLVM passes an array parameter in consecutive registers or else on the stack, as stage C
//! requires, so this file does not count registers.

use super::Rules;
use super::value::{Value, integer};
use crate::{Argument, Extension, Os, PieceType, Return, Target};

/// "Homogeneous Floating-point Aggregates" have at most this many members.
const HOMOGENEOUS_MEMBERS: usize = 4;

pub(super) struct AArch64 {
    os: Os,
}

impl AArch64 {
    pub fn new(target: &Target) -> Self {
        Self { os: target.os() }
    }

    /// The standard leaves a register's unused bits unspecified. Apple extends to 32 bits.
    fn extension(&self, value: &Value) -> Option<Extension> {
        value.extension_to(32).filter(|_| self.os == Os::MacOs)
    }
}

impl Rules for AArch64 {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: self.extension(value) };
        }
        if value.homogeneous(HOMOGENEOUS_MEMBERS).is_some() {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        match value.size {
            0 => Return::Ignored,
            1..=8 => Return::one(value.whole(integer(value.size))),
            9..=16 if value.align >= 16 => Return::one(value.whole(integer(16))),
            9..=16 => Return::one(value.as_array(integer(8), 8)),
            // The address is in x8, which is not an argument register.
            _ => value.in_memory(),
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            return Argument::Direct { extension: self.extension(value) };
        }
        // One SIMD register for each member, or else a stack slot aligned to 8 or 16 bytes.
        if let Some(members) = value.homogeneous(HOMOGENEOUS_MEMBERS) {
            let mut piece = value.as_array(members[0].ty.clone(), members[0].size);
            if !matches!(self.os, Os::MacOs | Os::Windows) {
                piece.attributes.stack_align = Some(value.align.clamp(8, 16));
            }
            return Argument::one(piece);
        }
        match value.size {
            0 => Argument::Ignored,
            1..=8 => Argument::one(value.whole(word_type(value))),
            // Alignment to 16 bytes rounds the register number up to an even one.
            9..=16 if value.align >= 16 => Argument::one(value.whole(integer(16))),
            9..=16 => Argument::one(value.as_array(word_type(value), 8)),
            // Stage B: a larger composite is replaced by a pointer to a copy.
            _ => value.by_reference(),
        }
    }
}

/// Passing pointers as `ptr` and not as integers preserves their provenance.
fn word_type(value: &Value) -> PieceType {
    let pointer = PieceType::Pointer(0);
    let only_pointers = value.leaves().iter().all(|leaf| leaf.ty == pointer && leaf.size == 8);
    if only_pointers { pointer } else { integer(8) }
}
