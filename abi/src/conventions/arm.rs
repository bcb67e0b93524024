//! 32-bit Arm: Procedure Call Standard for the Arm Architecture (AAPCS32), "Result Return" and
//! "Parameter Passing", and for hard float the variant "VFP and SIMD vector Register Arguments".
//!
//! LLVM implements stage C, including back-filling and splitting, so this file does not count
//! registers.

use super::Rules;
use super::value::{Leaf, Value, integer};
use crate::{Argument, FloatAbi, Return, Target};

/// Above this size, LLVM compiles a `byval` copy more cheaply than an array. Both put the bytes in
/// the same place.
const LARGEST_ARRAY: u64 = 64;

pub(super) struct Arm {
    hard_float: bool,
}

impl Arm {
    pub fn new(target: &Target) -> Self {
        Self { hard_float: target.float_abi() == FloatAbi::Hard }
    }

    /// The members of an aggregate that is a "VFP co-processor register candidate".
    fn vfp_members(&self, value: &Value) -> Option<Vec<Leaf>> {
        value.homogeneous(4).filter(|_| self.hard_float)
    }
}

impl Rules for Arm {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: value.extension_to(32) };
        }
        if self.vfp_members(value).is_some() {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        match value.size {
            0 => Return::Ignored,
            // "A Composite Type not larger than 4 bytes is returned in r0."
            1..=4 => Return::one(value.whole(integer(value.size.next_power_of_two()))),
            _ => value.in_memory(),
        }
    }

    fn refusal(&self, argument: &Value) -> Option<&'static str> {
        // On the stack gcc aligns it to 4 bytes, and LLVM cannot be told to.
        let members = self.vfp_members(argument)?;
        (argument.align < members[0].size && members[0].size == 8)
            .then_some("a packed record of doubles")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(32) };
        }
        // Double-word alignment rounds the register number up to an even one.
        let align = value.align.clamp(4, 8);
        if let Some(members) = self.vfp_members(value) {
            return Argument::one(value.as_array(members[0].ty.clone(), members[0].size));
        }
        match value.size {
            0 => Argument::Ignored,
            1..=LARGEST_ARRAY => Argument::one(value.as_array(integer(align), align)),
            _ => Argument::StackCopy { align },
        }
    }
}
