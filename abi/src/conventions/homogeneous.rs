//! Homogeneous aggregates, which Arm, AArch64 and PowerPC64 pass with a register for each member.

use super::value::Value;
use crate::{Piece, PieceType, Type};

/// What a bit-field of no bits does to an aggregate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ZeroWidth {
    Ignored,
    /// It is an integer member, so the aggregate is not homogeneous.
    IsMember,
}

/// An aggregate of reals, or of vectors, of one size and without padding.
pub(super) struct Homogeneous {
    /// The type of the first member.
    pub ty: PieceType,
    /// The size of each member.
    pub size: u64,
    /// How many members fill the aggregate. Those of a union overlap.
    pub count: u64,
}

impl Homogeneous {
    /// `None` unless the value is homogeneous, with up to `most` members.
    pub fn of(value: &Value, most: u64, zero_width: ZeroWidth) -> Option<Self> {
        if value.size > 16 * most {
            return None;
        }
        let mut first = None;
        let count = count(value, &mut first, zero_width).filter(|&count| count <= most)?;
        first.map(|(ty, size)| Self { ty, size, count })
    }

    /// The value as one array of its members.
    pub fn array(&self, value: &Value) -> Piece {
        value.as_array(self.ty.clone(), self.size)
    }

    /// One piece for each member.
    pub fn pieces(&self, value: &Value) -> Vec<Piece> {
        (0..self.count).map(|at| value.piece(self.ty.clone(), at * self.size, self.size)).collect()
    }
}

/// Counts the members, all of which must be like the `first` that is found.
fn count(
    value: &Value,
    first: &mut Option<(PieceType, u64)>,
    zero_width: ZeroWidth,
) -> Option<u64> {
    let members = match value.ty {
        Type::Float(_) | Type::Vector { .. } => {
            let ty = value.scalar_type()?;
            let (model, size) = first.get_or_insert_with(|| (ty.clone(), value.size));
            let is_alike = match (&*model, &ty) {
                (PieceType::Vector(..), PieceType::Vector(..)) => true,
                // The two 16-bit formats count as one type, and the two 128-bit formats do not.
                (PieceType::Float(a), PieceType::Float(b)) => a == b || *size == 2,
                _ => false,
            };
            return (is_alike && *size == value.size).then_some(1);
        }
        Type::Array { len: 0, .. } => return None,
        Type::Array { len, .. } => len * count(value.element(), first, zero_width)?,
        Type::Complex(_) => 2 * count(value.element(), first, zero_width)?,
        Type::Record(_) if value.size == 0 => 0,
        Type::Record(_) => value.fields.iter().try_fold(0, |total: u64, field| {
            let members = match field.width() {
                Some(0) if zero_width == ZeroWidth::Ignored => 0,
                _ => count(&field.value, first, zero_width)?,
            };
            Some(if value.is_union() { total.max(members) } else { total + members })
        })?,
        _ => return None,
    };
    let size = first.as_ref().map_or(0, |(_, size)| *size);
    (members * size == value.size).then_some(members)
}
