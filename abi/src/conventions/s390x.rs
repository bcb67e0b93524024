//! s390x: ELF Application Binary Interface s390x Supplement, "Parameter Passing" and
//! "Return Values".
//!
//! Each argument gets exactly one register or stack slot, so this file does not count registers.

use super::Rules;
use super::value::{Value, integer};
use crate::{Argument, Extension, FloatKind, PieceType, Return, Type};

pub(super) struct S390x;

impl Rules for S390x {
    fn result(&mut self, value: &Value) -> Return {
        if value.is_aggregate() || value.size > 8 {
            return value.in_memory();
        }
        Return::Direct { extension: value.extension_to(64) }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if matches!(value.ty, Type::Complex(_)) || !matches!(value.size, 1 | 2 | 4 | 8) {
            return value.by_reference();
        }
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(64) };
        }
        if let Some(kind) = equivalent_real(value) {
            return Argument::one(value.whole(PieceType::Float(kind)));
        }
        let mut piece = value.whole(integer(value.size));
        piece.attributes.extension = (value.size < 8).then_some(Extension::Unspecified);
        Argument::one(piece)
    }
}

/// A record is equivalent to a real if that is its one member, through records but not arrays.
fn equivalent_real(value: &Value) -> Option<FloatKind> {
    match (&value.ty, &value.members[..]) {
        (Type::Float(kind), _) => Some(*kind),
        (Type::Record(_), [(_, only)]) => equivalent_real(only),
        _ => None,
    }
}
