//! 32-bit Arm: Procedure Call Standard for the Arm Architecture (AAPCS32), "Result Return" and
//! "Parameter Passing", and for hard float the variant "VFP and SIMD vector Register Arguments".
//!
//! LLVM implements stage C, including back-filling and splitting, so this file does not count core
//! registers.

use super::homogeneous::{Criteria, Homogeneous};
use super::refusals::ALIGNED_EMPTY_RECORD;
use super::value::{Value, integer};
use super::{Role, Rules};
use crate::{Argument, FloatAbi, FloatKind, PieceType, Return, Target, Type};

/// Above this size, LLVM compiles a `byval` copy more cheaply than an array. Both put the bytes in
/// the same place.
const LARGEST_ARRAY: u64 = 64;

/// Which of s0 to s15 are taken. A double register is two of them, and a quad register four.
#[derive(Default)]
pub(crate) struct VfpRegisters(u32);

impl VfpRegisters {
    /// Takes the lowest run of `count` free registers of `bytes` each, back-filling gaps, and
    /// returns the number of the first. Once one request has failed, all later ones do.
    pub fn take(&mut self, count: u64, bytes: u64) -> Option<u64> {
        let width = bytes.div_ceil(4);
        let run = (1 << (count * width)) - 1;
        let mut starts = (0..=16 - count * width).step_by(width as usize);
        let start = starts.find(|start| self.0 & run << start == 0);
        self.0 |= start.map_or(u32::MAX, |start| run << start);
        Some(start? / width)
    }
}

pub(super) struct Arm {
    /// A variadic function follows the base standard, for its named arguments and result too.
    uses_vfp: bool,
    follows_gcc: bool,
    vfp: VfpRegisters,
}

impl Arm {
    pub fn new(target: &Target, variadic: bool) -> Self {
        let uses_vfp = target.float_abi() == FloatAbi::Hard && !variadic;
        Self { uses_vfp, follows_gcc: target.follows_gcc(), vfp: VfpRegisters::default() }
    }

    /// The "natural alignment" of an aggregate, which ignores a record's own attribute. gcc counts
    /// the type of a bit-field even where it is packed.
    fn alignment(&self, value: &Value) -> u64 {
        let bit_fields = value.fields.iter().filter(|it| self.follows_gcc && it.width().is_some());
        bit_fields.map(|it| it.value.align).fold(value.natural_align, u64::max).clamp(4, 8)
    }

    /// The members of an aggregate that is a "VFP co-processor register candidate".
    fn vfp_members(&self, value: &Value) -> Option<Homogeneous> {
        let criteria =
            Criteria { most_members: 4, ignores_zero_width: true, follows_gcc: self.follows_gcc };
        Homogeneous::of(value, criteria).filter(|_| self.uses_vfp)
    }
}

impl Rules for Arm {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: value.extension_to(32) };
        }
        if let Some(members) = self.vfp_members(value) {
            return Return::Pieces { pieces: members.pieces(value) };
        }
        match value.size {
            0 => Return::Ignored,
            // "A Composite Type not larger than 4 bytes is returned in r0."
            1..=4 => Return::one(value.whole(integer(value.size.next_power_of_two()))),
            _ => value.in_memory(),
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        let is_aligned = role != Role::Result && value.is_record() && self.alignment(value) == 8;
        // LLVM aligns only a positive, even number of words.
        match value.size {
            _ if !is_aligned || !self.follows_gcc => None,
            0 => Some(ALIGNED_EMPTY_RECORD),
            size => (size <= LARGEST_ARRAY && size.div_ceil(4) % 2 == 1)
                .then_some("a packed record of an odd number of words with a 64-bit bit-field"),
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            if matches!(value.ty, Type::Float(_) | Type::Vector { .. }) {
                self.vfp.take(1, value.size);
            }
            return Argument::Direct { extension: value.extension_to(32) };
        }
        // Double-word alignment rounds the register number up to an even one.
        let align = self.alignment(value);
        if let Some(members) = self.vfp_members(value) {
            let in_registers = self.vfp.take(members.count, members.size).is_some();
            if in_registers || members.size.min(8) == align {
                return Argument::one(members.array(value));
            }
            // LLVM aligns a stack slot by the type of the members, and the standard by the record.
            let kind = if align == 8 { FloatKind::Double } else { FloatKind::Single };
            return Argument::one(value.as_array(PieceType::Float(kind), align));
        }
        match value.size {
            0 => Argument::Ignored,
            1..=LARGEST_ARRAY => Argument::one(value.as_array(integer(align), align)),
            _ => Argument::StackCopy { align },
        }
    }
}
