//! AIX, 32-bit and 64-bit: IBM's Assembler Language Reference, "Subroutine linkage convention".
//!
//! Arguments are laid out in an argument area, whose first eight words are passed in registers.
//! LLVM implements that, so this file does not count registers.

use super::Rules;
use super::value::Value;
use crate::{Argument, Return, Target, Type};

pub(super) struct Aix {
    word_bits: u32,
}

impl Aix {
    pub fn new(target: &Target) -> Self {
        Self { word_bits: target.pointer_bits() }
    }
}

impl Rules for Aix {
    fn result(&mut self, value: &Value) -> Return {
        match value.ty {
            Type::Complex(_) => Return::Pieces { pieces: value.leaf_pieces() },
            _ if value.is_aggregate() => value.in_memory(),
            _ => Return::Direct { extension: value.extension_to(self.word_bits) },
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        match value.ty {
            Type::Complex(_) => Argument::Pieces { pieces: value.leaf_pieces() },
            _ if value.is_aggregate() && has_vector_member(value) => {
                Argument::StackCopy { align: 16 }
            }
            _ if value.is_aggregate() => {
                Argument::StackCopy { align: u64::from(self.word_bits / 8) }
            }
            _ => Argument::Direct { extension: value.extension_to(self.word_bits) },
        }
    }
}

/// Whether a vector is among the members, through records but not arrays.
fn has_vector_member(value: &Value) -> bool {
    let mut fields = value.fields.iter().map(|field| &*field.value).filter(|it| it.has_vector);
    value.is_vector() || value.is_record() && fields.any(has_vector_member)
}
