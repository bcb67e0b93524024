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
        if value.is_aggregate() || value.size > 8 && !value.is_vector() {
            return value.in_memory();
        }
        Return::Direct { extension: value.extension_to(64) }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        let member = only_member(value);
        if let Some(ty) = member.scalar_type().filter(|_| member.is_vector())
            && member.size == value.size
        {
            let direct = Argument::Direct { extension: None };
            return if value.is_vector() { direct } else { Argument::one(value.whole(ty)) };
        }
        if matches!(value.ty, Type::Complex(_)) || !matches!(value.size, 1 | 2 | 4 | 8) {
            return value.by_reference();
        }
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(64) };
        }
        if let Type::Float(kind) = member.ty {
            // With padding, it fills more of the register.
            let kind = match value.size {
                8 => FloatKind::Double,
                4 => FloatKind::Single,
                _ => kind,
            };
            return Argument::one(value.whole(PieceType::Float(kind)));
        }
        let mut piece = value.whole(integer(value.size));
        piece.attributes.extension = (value.size < 8).then_some(Extension::Unspecified);
        Argument::one(piece)
    }
}

/// A struct is equivalent to its one member, through structs but not arrays or unions. Even a
/// second member without bytes prevents that.
fn only_member(value: &Value) -> &Value {
    match &value.fields[..] {
        [only] if value.is_record() && !value.is_union() => only_member(&only.value),
        _ => value,
    }
}
