//! AArch64: Procedure Call Standard for the Arm 64-bit Architecture (AAPCS64), "Parameter passing
//! rules" and "Result return", with the changes in Apple's "Writing ARM64 code for Apple platforms".
//!
//! LLVM passes an array parameter in consecutive registers or else on the stack, as stage C
//! requires, so this file does not count registers.

use super::homogeneous::{Criteria, Homogeneous};
use super::value::{Value, integer};
use super::{Role, Rules};
use crate::{Argument, Extension, Os, PieceType, Return, Target, Type};

pub(super) struct AArch64 {
    os: Os,
    criteria: Criteria,
    /// Windows passes every argument of a variadic function in integer registers, even a named one.
    only_integers: bool,
}

impl AArch64 {
    pub fn new(target: &Target, variadic: bool) -> Self {
        let criteria = Criteria {
            most_members: 4,
            ignores_zero_width: true,
            follows_gcc: target.follows_gcc(),
        };
        Self { os: target.os(), criteria, only_integers: variadic && target.os() == Os::Windows }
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
        if let Some(members) = Homogeneous::of(value, self.criteria) {
            return Return::Pieces { pieces: members.pieces(value) };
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

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        // LLVM leaves it in a SIMD register, where `va_arg` does not look.
        if self.only_integers && role != Role::Result && value.is_vector() {
            return Some("a vector argument of a variadic function");
        }
        matches!(self.criteria.disputed_member(value)?, Type::Complex(_) | Type::Vector { .. })
            .then_some("a complex number or a vector beside nothing but an array of no elements")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            return Argument::Direct { extension: self.extension(value) };
        }
        // The standard goes by the "natural alignment", which ignores a record's own attribute.
        let is_standard = !matches!(self.os, Os::MacOs | Os::Windows);
        let align = if is_standard { value.natural_align } else { value.align };
        // One SIMD register for each member, or else a stack slot aligned to 8 or 16 bytes.
        if let Some(members) = Homogeneous::of(value, self.criteria).filter(|_| !self.only_integers)
        {
            let mut piece = members.array(value);
            piece.attributes.stack_align = is_standard.then(|| align.clamp(8, 16));
            return Argument::one(piece);
        }
        // Passing pointers as `ptr` and not as integers preserves their provenance.
        let word = || if has_only_pointers(value) { PieceType::Pointer(0) } else { integer(8) };
        match value.size {
            0 => Argument::Ignored,
            1..=8 => Argument::one(value.whole(word())),
            // Alignment to 16 bytes rounds the register number up to an even one.
            9..=16 if align >= 16 => Argument::one(value.whole(integer(16))),
            9..=16 => Argument::one(value.as_array(word(), 8)),
            // Stage B: a larger composite is replaced by a pointer to a copy.
            _ => value.by_reference(),
        }
    }
}

fn has_only_pointers(value: &Value) -> bool {
    match value.ty {
        Type::Record(_) if value.size == 0 => false,
        Type::Record(_) | Type::Array { .. } => {
            value.fields.iter().all(|field| has_only_pointers(&field.value))
        }
        _ => value.ty == Type::POINTER && value.size == 8,
    }
}
