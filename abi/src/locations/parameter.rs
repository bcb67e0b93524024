//! An LLVM parameter as a back end sees it, and counters for allocating registers and stack.

use std::fmt::Display;

use super::Place;
use crate::{Attributes, FloatKind, Piece, PieceType, Target, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// An integer or a pointer.
    Integer,
    Real(FloatKind),
    Vector,
}

/// A scalar or a vector, or an array of one of them.
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub class: Class,
    /// The size of one element.
    pub bytes: u64,
    /// The number of elements, which is 1 unless the parameter is an array.
    pub count: u64,
    pub is_array: bool,
    pub attributes: Attributes,
}

impl Parameter {
    pub fn new(class: Class, bytes: u64) -> Self {
        Self { class, bytes, count: 1, is_array: false, attributes: Attributes::default() }
    }

    pub fn of_scalar(target: &Target, ty: &Type) -> Option<Self> {
        let size = target.data_layout().layout(ty).ok()?.size;
        match *ty {
            Type::Float(kind) => Self::of_real(kind),
            Type::Vector { .. } => Some(Self::new(Class::Vector, size)),
            _ => Some(Self::new(Class::Integer, size)),
        }
    }

    pub fn of_piece(target: &Target, piece: &Piece) -> Option<Self> {
        Some(Self { attributes: piece.attributes, ..Self::of_type(target, &piece.ty)? })
    }

    fn of_real(kind: FloatKind) -> Option<Self> {
        (kind != FloatKind::DoubleDouble).then(|| Self::new(Class::Real(kind), kind.bytes()))
    }

    fn of_type(target: &Target, ty: &PieceType) -> Option<Self> {
        Some(match ty {
            PieceType::Int(bits) => Self::new(Class::Integer, bits.div_ceil(8).into()),
            PieceType::Pointer(space) => {
                Self::new(Class::Integer, target.data_layout().pointer(*space).size)
            }
            PieceType::Float(kind) => Self::of_real(*kind)?,
            PieceType::Vector(lane, len) => {
                Self::new(Class::Vector, Self::of_type(target, lane)?.bytes * u64::from(*len))
            }
            PieceType::Array(element, count) => {
                Self { count: *count, is_array: true, ..Self::of_type(target, element)? }
            }
            PieceType::Struct { .. } => return None,
        })
    }

    /// The same bytes, for a convention that passes them in integer registers.
    pub fn as_integer(&self) -> Self {
        Self { class: Class::Integer, ..*self }
    }

    pub fn size(&self) -> u64 {
        self.bytes * self.count
    }
}

/// The register or stack offset that holds consecutive bytes of a parameter.
pub(super) struct Span {
    pub place: Place,
    pub bytes: u64,
}

impl Span {
    pub fn register(name: impl Display, bytes: u64) -> Self {
        Self { place: Place::Register(name.to_string()), bytes }
    }

    pub fn numbered(prefix: &str, number: u64, bytes: u64) -> Self {
        Self::register(format_args!("{prefix}{number}"), bytes)
    }

    /// An x86 vector register, by the name that has the value's width.
    pub fn sse(number: u64, bytes: u64) -> Self {
        let prefix = match bytes {
            64 => "zmm",
            32 => "ymm",
            _ => "xmm",
        };
        Self::numbered(prefix, number, bytes)
    }

    pub fn stack(offset: u64, bytes: u64) -> Self {
        Self { place: Place::Stack(offset), bytes }
    }
}

/// Counts the registers of one class, or the bytes of the stack, that are in use.
#[derive(Clone, Copy, Default)]
pub(super) struct Counter(pub u64);

impl Counter {
    /// Allocates `count` units, starting at a multiple of `align`, and returns the first.
    pub fn take(&mut self, count: u64, align: u64) -> u64 {
        let first = self.0.next_multiple_of(align);
        self.0 = first + count;
        first
    }

    /// Allocates `count` units only if all of them are among the first `limit`.
    pub fn take_within(&mut self, count: u64, limit: u64) -> Option<u64> {
        (self.0 + count <= limit).then(|| self.take(count, 1))
    }
}

/// `count` registers from `first` on, with `bytes` in each.
pub(super) fn consecutive(prefix: &str, first: u64, count: u64, bytes: u64) -> Vec<Span> {
    (first..first + count).map(|number| Span::numbered(prefix, number, bytes)).collect()
}
