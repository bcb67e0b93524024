//! RISC-V: RISC-V ABIs Specification, "Integer Calling Convention" and "Hardware Floating-point
//! Calling Convention".

use super::Rules;
use super::value::{Leaf, Value, integer};
use crate::{Argument, Extension, Piece, PieceType, Return, Target, Type};

pub(super) struct RiscV {
    /// The width of an integer register, in bytes.
    xlen: u64,
    /// The widest real that is passed in a floating-point register, in bytes; 0 for soft float.
    flen: u64,
    /// How many of a0 to a7 are still free.
    integer: usize,
    /// How many of fa0 to fa7 are still free.
    float: usize,
}

impl RiscV {
    pub fn new(target: &Target) -> Self {
        let xlen = u64::from(target.pointer_bits() / 8);
        Self { xlen, flen: target.float_register_bytes(), integer: 8, float: 8 }
    }

    fn is_float(&self, leaf: &Leaf) -> bool {
        matches!(leaf.ty, PieceType::Float(_)) && leaf.size <= self.flen
    }

    /// The members of a value that flattens to one real, two reals, or a real and an integer. A
    /// pointer does not count as an integer.
    fn float_members(&self, value: &Value) -> Option<Vec<Leaf>> {
        if value.size > 16 {
            return None;
        }
        let is_integer =
            |leaf: &Leaf| matches!(leaf.ty, PieceType::Int(_)) && leaf.size <= self.xlen;
        let leaves = value.leaves();
        let eligible = leaves.len() <= 2
            && leaves.iter().any(|leaf| self.is_float(leaf))
            && leaves.iter().all(|leaf| self.is_float(leaf) || is_integer(leaf));
        eligible.then_some(leaves)
    }

    /// Takes a register for each member, if there are enough of both kinds.
    fn take_registers(&mut self, members: &[Leaf]) -> bool {
        let float = members.iter().filter(|member| self.is_float(member)).count();
        let integer = members.len() - float;
        let fits = float <= self.float && integer <= self.integer;
        if fits {
            self.float -= float;
            self.integer -= integer;
        }
        fits
    }

    /// An aggregate in one or two integer registers. `None` if it is larger.
    fn as_integers(&self, value: &Value) -> Option<Piece> {
        if value.size <= self.xlen {
            Some(value.whole(integer(self.xlen)))
        } else if value.size > 2 * self.xlen {
            None
        } else if value.align == 2 * self.xlen {
            // Keeps its alignment if it ends up on the stack.
            Some(value.whole(integer(2 * self.xlen)))
        } else {
            Some(value.as_array(integer(self.xlen), self.xlen))
        }
    }

    /// Integers are "widened according to the sign of their type up to 32 bits, then sign-extended
    /// to XLEN bits".
    fn extension(&self, value: &Value) -> Option<Extension> {
        match value.ty {
            Type::Int { bits: 32, .. } if self.xlen == 8 => Some(Extension::Sign),
            _ => value.extension_to(32),
        }
    }
}

impl Rules for RiscV {
    /// A value is returned as a first argument of its type would be passed.
    fn result(&mut self, value: &Value) -> Return {
        if value.is_aggregate() && self.float_members(value).is_some() {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        if value.size > 2 * self.xlen {
            // The address is passed in a0. That holds for a scalar too, where LLVM adds the
            // parameter.
            self.integer -= 1;
        }
        match value.size {
            _ if !value.is_aggregate() => Return::Direct { extension: self.extension(value) },
            0 => Return::Ignored,
            _ => self.as_integers(value).map_or(value.in_memory(), Return::one),
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if value.size == 0 {
            return Argument::Ignored;
        }
        let in_floats =
            self.float_members(value).is_some_and(|members| self.take_registers(&members));
        if !in_floats {
            let pair = self.xlen < value.size && value.size <= 2 * self.xlen;
            self.integer = self.integer.saturating_sub(if pair { 2 } else { 1 });
        }
        if !value.is_aggregate() {
            Argument::Direct { extension: self.extension(value) }
        } else if in_floats {
            Argument::Pieces { pieces: value.leaf_pieces() }
        } else {
            self.as_integers(value).map_or(value.by_reference(), Argument::one)
        }
    }
}
