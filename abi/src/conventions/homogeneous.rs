//! Homogeneous aggregates, which Arm, AArch64 and PowerPC64 pass with a register for each member.

use super::value::Value;
use crate::{Piece, PieceType, Type};

/// What a target counts as homogeneous.
#[derive(Clone, Copy)]
pub(super) struct Criteria {
    pub most_members: u64,
    /// Whether a bit-field of no bits is ignored, and not taken for an integer member.
    pub ignores_zero_width: bool,
    /// gcc judges the members of an empty record too, and clang skips it.
    pub follows_gcc: bool,
}

impl Criteria {
    /// The member that fills a struct, if only a member without bytes keeps that from being
    /// homogeneous. gcc passes some such structs as that member, and clang none.
    pub fn disputed_member(self, value: &Value) -> Option<&Type> {
        let mut filling = value;
        while filling.is_record() && !filling.is_union() || matches!(filling.ty, Type::Array { .. })
        {
            filling = &filling.members().find(|member| member.size == value.size)?.value;
        }
        let is_disputed = self.follows_gcc
            && !value.has_flexible_array
            && Homogeneous::of(filling, self).is_some()
            && Homogeneous::of(value, self).is_none();
        is_disputed.then_some(&filling.ty)
    }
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
    /// `None` unless the value is homogeneous.
    pub fn of(value: &Value, criteria: Criteria) -> Option<Self> {
        let most = criteria.most_members;
        if value.size > 16 * most {
            return None;
        }
        let mut first = None;
        let count = count(value, &mut first, criteria).filter(|&count| count <= most)?;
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
fn count(value: &Value, first: &mut Option<(PieceType, u64)>, criteria: Criteria) -> Option<u64> {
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
        Type::Array { len, .. } => len * count(value.element(), first, criteria)?,
        Type::Complex(_) => 2 * count(value.element(), first, criteria)?,
        Type::Record(_) if value.size == 0 && !criteria.follows_gcc => 0,
        Type::Record(_) => value.fields.iter().try_fold(0, |total: u64, field| {
            let members = match field.width() {
                // gcc ignores it only in a struct.
                Some(0)
                    if criteria.ignores_zero_width
                        && !(criteria.follows_gcc && value.is_union()) =>
                {
                    0
                }
                _ => count(&field.value, first, criteria)?,
            };
            Some(if value.is_union() { total.max(members) } else { total + members })
        })?,
        _ => return None,
    };
    let size = first.as_ref().map_or(0, |(_, size)| *size);
    (members * size == value.size).then_some(members)
}
