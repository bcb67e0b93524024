//! x86-64 Windows: Microsoft's "x64 calling convention", under "Parameter passing" and "Return
//! values". MinGW's gcc decides the types that Microsoft's compiler lacks.
//!
//! Each argument gets exactly one register or stack slot, so this file does not count registers.

use super::Rules;
use super::value::{Value, integer};
use crate::{Argument, Extension, FloatKind, PieceType, Return, Target, Type};

pub(super) struct Windows {
    mingw: bool,
}

impl Windows {
    pub fn new(target: &Target) -> Self {
        Self { mingw: !target.is_msvc() }
    }

    /// An aggregate or an `__m64` is passed as an integer even when it holds only reals. gcc does
    /// the same with a `_Float16`.
    fn is_like_integer(&self, value: &Value) -> bool {
        let is_half = value.ty == Type::Float(FloatKind::Half);
        value.is_aggregate() || value.is_vector() || self.mingw && is_half
    }

    fn fits_register(&self, value: &Value) -> bool {
        matches!(value.size, 1 | 2 | 4 | 8) && (self.mingw || !value.has_flexible_array)
    }
}

impl Rules for Windows {
    fn result(&mut self, value: &Value) -> Return {
        match value.ty {
            // gcc returns a wider one in memory.
            Type::Vector { .. } if value.size == 16 || value.size > 16 && !self.mingw => {
                Return::Direct { extension: None }
            }
            // In %xmm0, like a vector.
            Type::Int { bits: 128, .. } => {
                Return::one(value.whole(PieceType::Vector(Box::new(integer(8)), 2)))
            }
            _ if value.size == 0 => Return::Ignored,
            _ if !self.fits_register(value) => value.in_memory(),
            _ if self.is_like_integer(value) => Return::one(value.whole(integer(value.size))),
            _ => Return::Direct { extension: extension(value) },
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        match value.ty {
            // LLVM passes it by reference even with no attribute.
            Type::Vector { .. } if value.size >= 16 => Argument::Direct { extension: None },
            // "The caller-allocated temporary memory must be 16-byte aligned."
            _ if !self.fits_register(value) => Argument::CallerCopy { align: value.align.max(16) },
            _ if self.is_like_integer(value) => Argument::one(value.whole(integer(value.size))),
            _ => Argument::Direct { extension: extension(value) },
        }
    }
}

/// The upper bits of a register are undefined, but a bool fills its byte.
fn extension(value: &Value) -> Option<Extension> {
    value.extension_to(8)
}
