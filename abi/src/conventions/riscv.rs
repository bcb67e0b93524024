//! RISC-V: RISC-V ABIs Specification, "Integer Calling Convention" and "Hardware Floating-point
//! Calling Convention".

use super::refusals::ALIGNED_EMPTY_RECORD;
use super::value::{Leaf, Value, integer};
use super::{Role, Rules};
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

    /// The members of a value that flattens to one real, two reals, or a real and an integer.
    fn float_members(&self, value: &Value) -> Option<Vec<Leaf>> {
        let mut leaves = Vec::new();
        self.flatten(value, 0, &mut leaves)?;
        leaves.iter().any(|leaf| self.is_float(leaf)).then_some(leaves)
    }

    /// Collects up to two reals and integers. Members without bytes are ignored. A pointer does not
    /// count as an integer, and "unions are never flattened".
    fn flatten(&self, value: &Value, offset: u64, leaves: &mut Vec<Leaf>) -> Option<()> {
        let push = |leaves: &mut Vec<Leaf>, leaf| (leaves.len() < 2).then(|| leaves.push(leaf));
        let whole = || Some(Leaf { offset, ..value.leaves().pop()? });
        match value.ty {
            Type::Float(_) if value.size <= self.flen => push(leaves, whole()?),
            Type::Bool | Type::Int { .. } if value.size <= self.xlen => push(leaves, whole()?),
            _ if !value.is_aggregate() || value.is_union() || value.has_flexible_array => None,
            _ => value.expanded_members().try_for_each(|(at, member)| match member.width() {
                None => self.flatten(&member.value, offset + at, leaves),
                Some(width) if width <= 8 * self.xlen => {
                    let ty = integer(member.value.size.min(self.xlen));
                    let (offset, size) = (offset + at, member.size);
                    push(leaves, Leaf { ty, offset, size, is_bit_field: true })
                }
                Some(_) => None,
            }),
        }
    }

    /// Whether the rules for aggregates apply. They do to a vector, unless a function asks for the
    /// vector convention.
    fn is_aggregate(value: &Value) -> bool {
        value.is_aggregate() || value.is_vector()
    }

    /// The integer convention.
    fn in_integers(&mut self, value: &Value) -> Argument {
        let pair = self.xlen < value.size && value.size <= 2 * self.xlen;
        self.integer = self.integer.saturating_sub(if pair { 2 } else { 1 });
        match Self::is_aggregate(value) {
            true => self.as_integers(value).map_or(value.by_reference(), Argument::one),
            false => Argument::Direct { extension: self.extension(value) },
        }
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
        if let Some(members) = self.float_members(value).filter(|_| value.is_aggregate()) {
            return Return::Pieces { pieces: members.iter().map(Leaf::piece).collect() };
        }
        if value.size > 2 * self.xlen {
            // The address is passed in a0. That holds for a scalar too, where LLVM adds the
            // parameter.
            self.integer -= 1;
        }
        match value.size {
            _ if !Self::is_aggregate(value) => Return::Direct { extension: self.extension(value) },
            0 => Return::Ignored,
            _ => self.as_integers(value).map_or(value.in_memory(), Return::one),
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        (role != Role::Result && value.size == 0 && value.align > self.xlen)
            .then_some(ALIGNED_EMPTY_RECORD)
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if value.size == 0 {
            return Argument::Ignored;
        }
        match self.float_members(value).filter(|members| self.take_registers(members)) {
            None => self.in_integers(value),
            Some(_) if !value.is_aggregate() => Argument::Direct { extension: None },
            Some(members) => Argument::Pieces { pieces: members.iter().map(Leaf::piece).collect() },
        }
    }

    /// "Variadic arguments are passed according to the integer calling convention." LLVM starts a
    /// piece that is as wide as two registers at an even one.
    fn unnamed(&mut self, value: &Value) -> Argument {
        if value.size == 0 { Argument::Ignored } else { self.in_integers(value) }
    }
}
