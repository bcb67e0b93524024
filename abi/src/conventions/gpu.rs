//! Represents aggregates as LLVM struct values, which the GPU back ends split up themselves.

use super::value::{Value, integer};
use crate::{Attributes, Piece, PieceType, Type};

/// A value as an LLVM type with the same offsets and size.
pub(super) struct Mirror {
    pub ty: PieceType,
    /// A struct's members, each as a piece of the value.
    pub members: Vec<Piece>,
    /// LLVM's alignment of `ty`.
    align: u64,
}

impl Mirror {
    /// LLVM aligns a scalar to its size, but to no more than `max_align`.
    pub fn new(value: &Value, max_align: u64) -> Self {
        if let Some(ty) = value.scalar_type() {
            return Self { ty, members: Vec::new(), align: value.size.min(max_align) };
        }
        let mirror = |(offset, member): &(u64, std::rc::Rc<Value>)| {
            (*offset, member.size, Self::new(member, max_align))
        };
        let mut fields: Vec<_> = value.members.iter().map(mirror).collect();
        match value.ty {
            Type::Array { len, .. } => {
                let (_, _, element) = fields.remove(0);
                let ty = PieceType::Array(Box::new(element.ty), len);
                return Self { members: vec![value.whole(ty.clone())], ty, align: element.align };
            }
            Type::Complex(_) => {
                let part = &value.members[0].1;
                fields.push((part.size, part.size, Self::new(part, max_align)));
            }
            _ => {}
        }
        Self::of_fields(value, fields)
    }

    /// Makes a struct of `(offset, size, field)`, with explicit padding where LLVM would add none.
    fn of_fields(value: &Value, fields: Vec<(u64, u64, Self)>) -> Self {
        let natural = fields.iter().map(|(_, _, field)| field.align).max().unwrap_or(1);
        let packed = !value.size.is_multiple_of(natural)
            || fields.iter().any(|(offset, _, field)| !offset.is_multiple_of(field.align));
        let effective = |align| if packed { 1 } else { align };

        let mut members = Vec::new();
        let mut end = 0;
        for (offset, size, field) in fields {
            members.extend(gap(end, effective(field.align), offset));
            members.push(value.piece(field.ty, offset, size));
            end = offset + size;
        }
        members.extend(gap(end, effective(natural), value.size));
        let fields = members.iter().map(|member| member.ty.clone()).collect();
        Self { ty: PieceType::Struct { fields, packed }, members, align: effective(natural) }
    }
}

/// The padding from `end` to `next`, unless aligning `end` already gives `next`.
fn gap(end: u64, align: u64, next: u64) -> Option<Piece> {
    (end.next_multiple_of(align) != next).then(|| Piece {
        ty: PieceType::Array(Box::new(integer(1)), next - end),
        offset: None,
        size: 0,
        attributes: Attributes::default(),
    })
}
