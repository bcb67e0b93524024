//! 64-bit PowerPC. ELFv1: 64-bit PowerPC ELF Application Binary Interface Supplement 1.9,
//! "Parameter Passing" and "Return Values". ELFv2: 64-Bit ELF V2 ABI Specification,
//! "Parameter Passing in Registers" and "Return Values".
//!
//! Arguments are laid out in the parameter save area, whose first eight doublewords are passed in
//! registers. LLVM implements that, so this file does not count registers.

use super::homogeneous::{Criteria, Homogeneous};
use super::value::{Value, integer};
use super::{Role, Rules};
use crate::{Argument, FloatKind, Piece, PieceType, Return, Target, Type};

/// Above this size a record cannot be entirely in registers, and LLVM compiles a `byval` copy more
/// cheaply than an array. Both put the bytes in the same place.
const LARGEST_ARRAY: u64 = 64;

pub(super) struct PowerPc64 {
    elf_v2: bool,
    criteria: Criteria,
}

impl PowerPc64 {
    pub fn new(target: &Target) -> Self {
        let criteria = Criteria {
            most_members: 8,
            ignores_zero_width: false,
            follows_gcc: target.follows_gcc(),
        };
        Self { elf_v2: target.abi_name() == Some("elfv2"), criteria }
    }

    /// An ELFv2 homogeneous aggregate, which fills at most eight floating-point or vector registers.
    fn homogeneous(&self, value: &Value) -> Option<Piece> {
        let members = Homogeneous::of(value, self.criteria).filter(|_| self.elf_v2)?;
        let is_pair = members.ty == PieceType::Float(FloatKind::DoubleDouble);
        (!is_pair || members.count <= 4).then(|| members.array(value))
    }

    /// The one real or vector that a record is passed as.
    fn only_member(&self, value: &Value) -> Option<Piece> {
        let is_real = |it: &Piece| matches!(it.ty, PieceType::Float(_) | PieceType::Vector(..));
        let piece = value.unwrapped().filter(is_real)?;
        // gcc looks through structs and arrays, and clang through unions too.
        let mut wrappers =
            std::iter::successors(Some(value), |it| Some(&*it.members().next()?.value));
        (!self.criteria.follows_gcc || !wrappers.any(Value::is_union)).then_some(piece)
    }
}

impl Rules for PowerPc64 {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: value.extension_to(64) };
        }
        if let Type::Complex(_) = value.ty {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        if let Some(piece) = self.homogeneous(value) {
            return Return::one(piece);
        }
        match value.size {
            _ if !self.elf_v2 => value.in_memory(),
            0 => Return::Ignored,
            1..=8 => Return::one(value.whole(integer(value.size))),
            9..=16 => Return::Pieces { pieces: value.as_words(8) },
            _ => value.in_memory(),
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        let member = self.criteria.disputed_member(value)?;
        let is_vector = matches!(member, Type::Vector { .. } | Type::Float(FloatKind::Quad));
        (self.elf_v2 && role == Role::Result && is_vector
            || *member == Type::Complex(FloatKind::Quad))
        .then_some("a vector or a `__float128` beside nothing but a member without bytes")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(64) };
        }
        // The two parts are two arguments, each with a doubleword or more of its own.
        if let Type::Complex(_) = value.ty {
            return Argument::Pieces { pieces: value.leaf_pieces() };
        }
        if let Some(mut piece) = self.only_member(value) {
            piece.attributes.inreg = true;
            return Argument::one(piece);
        }
        if let Some(piece) = self.homogeneous(value) {
            return Argument::one(piece);
        }
        let align = value.align.clamp(8, 16);
        match value.size {
            // Right-justified in its doubleword.
            1..=8 => Argument::one(value.whole(integer(value.size))),
            9..=LARGEST_ARRAY => Argument::one(value.as_array(integer(align), align)),
            _ => Argument::StackCopy { align },
        }
    }
}
