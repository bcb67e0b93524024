//! Represents aggregates as LLVM struct values, which the GPU back ends split up themselves.
//!
//! The struct's members decide where the bytes go, so it has to be the one that clang makes.

use super::value::{Field, Value, integer};
use crate::{Attributes, Piece, PieceType, Type};

/// The most bytes that clang merges separate bit-fields into.
const WIDEST_MERGER: u64 = 8;

/// A value as an LLVM type with the same offsets and size.
pub(super) struct Mirror {
    pub ty: PieceType,
    /// A struct's members, each as a piece of the value.
    pub members: Vec<Piece>,
    /// LLVM's size and alignment of `ty`.
    size: u64,
    align: u64,
    /// Whether some bytes are in no member, so that a load or store of `ty` skips them.
    has_holes: bool,
    /// Whether another member of a union may have data in such a hole.
    drops_data: bool,
}

impl Mirror {
    /// LLVM aligns a scalar to its size, but to no more than `max_align`.
    pub fn new(value: &Value, max_align: u64) -> Self {
        if let Some(ty) = value.scalar_type() {
            let align = if value.is_vector() { value.size } else { value.size.min(max_align) };
            return Self::scalar(ty, value.size, align);
        }
        match value.ty {
            Type::Array { len, .. } => {
                let element = Self::new(value.element(), max_align);
                let ty = PieceType::Array(Box::new(element.ty), len);
                Self { members: vec![value.whole(ty.clone())], ty, size: value.size, ..element }
            }
            Type::Complex(_) => {
                let part = |(at, _)| (at, Self::new(value.element(), max_align));
                Self::of_members(value, value.expanded_members().map(part).collect(), max_align)
            }
            _ if value.is_union() => Self::of_union(value, max_align),
            _ => Self::of_struct(value, max_align),
        }
    }

    pub fn refusal(&self) -> Option<&'static str> {
        self.drops_data.then_some("a union whose most aligned member has padding")
    }

    fn scalar(ty: PieceType, size: u64, align: u64) -> Self {
        Self { ty, members: Vec::new(), size, align, has_holes: false, drops_data: false }
    }

    fn integer(bytes: u64, max_align: u64) -> Self {
        let size = bytes.next_power_of_two();
        Self { has_holes: size != bytes, ..Self::scalar(integer(bytes), size, size.min(max_align)) }
    }

    fn bytes(count: u64) -> Self {
        let array = || PieceType::Array(Box::new(integer(1)), count);
        Self::scalar(if count == 1 { integer(1) } else { array() }, count, 1)
    }

    /// A union is its most aligned member, or the largest of several, followed by bytes.
    fn of_union(value: &Value, max_align: u64) -> Self {
        let fields = value.fields.iter().filter(|field| field.width() != Some(0));
        let mirrors = fields.map(|field| match field.width() {
            Some(_) => Self::integer(field.size, max_align),
            None => Self::new(&field.value, max_align),
        });
        let stored = mirrors.rev().max_by_key(|mirror| (mirror.align, mirror.size));
        let mut stored =
            stored.filter(|it| it.size <= value.size).unwrap_or(Self::bytes(value.size));
        stored.drops_data |= stored.has_holes && value.members().count() > 1;
        let rest = (stored.size < value.size)
            .then(|| (stored.size, Self::bytes(value.size - stored.size)));
        Self::of_members(value, [(0, stored)].into_iter().chain(rest).collect(), max_align)
    }

    fn of_struct(value: &Value, max_align: u64) -> Self {
        let (mut members, mut rest) = (Vec::new(), &value.fields[..]);
        while let [field, ..] = rest {
            let (mirror, count) = match field.width() {
                Some(0) => (None, 1),
                Some(_) => {
                    let (unit, count) = Self::access_unit(value, rest, max_align);
                    (Some(unit), count)
                }
                None => (Some(Self::new(&field.value, max_align)), 1),
            };
            members.extend(mirror.map(|mirror| (field.offset, mirror)));
            rest = &rest[count..];
        }
        Self::of_members(value, members, max_align)
    }

    /// The storage of the bit-field that `fields` start with, and how many of them share it. It
    /// grows for as long as it is one aligned integer that reaches no other member.
    fn access_unit(record: &Value, fields: &[Field], max_align: u64) -> (Self, usize) {
        let start = fields[0].offset;
        let run = fields.iter().take_while(|field| field.width().is_some_and(|it| it > 0)).count();
        let mut ends = (1..=run)
            .filter(|&end| end == run || fields[end].bit_offset.is_multiple_of(8))
            .peekable();
        let bytes_to = |end: usize| fields[end - 1].offset + fields[end - 1].size - start;
        let first = ends.peek().copied().unwrap_or(run);
        let mut best = match bytes_to(first) {
            bytes if bytes.is_power_of_two() => (Self::integer(bytes, max_align), first),
            bytes => (Self::bytes(bytes), first),
        };
        for end in ends.take_while(|&end| end == first || bytes_to(end) <= WIDEST_MERGER) {
            let unit = Self::integer(bytes_to(end).next_power_of_two(), max_align);
            if unit.align > record.align || !start.is_multiple_of(unit.align) {
                break;
            }
            let next = fields[end..].iter().find(|field| field.width() != Some(0));
            if start + unit.size <= next.map_or(record.size, |field| field.offset) {
                best = (unit, end);
            }
        }
        best
    }

    /// Makes a struct of members at offsets, with explicit padding where LLVM would add none.
    fn of_members(value: &Value, fields: Vec<(u64, Self)>, max_align: u64) -> Self {
        let natural = fields.iter().map(|(_, field)| field.align).max().unwrap_or(1);
        let packed = !value.size.is_multiple_of(natural)
            || fields.iter().any(|(offset, field)| !offset.is_multiple_of(field.align));
        let effective = |align| if packed { 1 } else { align };
        let drops_data = fields.iter().any(|(_, field)| field.drops_data);

        let (mut members, mut end) = (Vec::new(), 0);
        let mut has_holes = fields.iter().any(|(_, field)| field.has_holes);
        let mut pad = |members: &mut Vec<Piece>, end: u64, align: u64, next: u64| {
            if end.next_multiple_of(align) == next {
                has_holes |= end != next;
            } else {
                let (ty, attributes) = (Self::bytes(next - end).ty, Attributes::default());
                members.push(Piece { ty, offset: None, size: 0, attributes });
            }
        };
        for (offset, field) in fields {
            pad(&mut members, end, effective(field.align), offset);
            members.push(value.piece(field.ty, offset, field.size));
            end = offset + field.size;
        }
        // clang takes the end for an integer, which may be less aligned than a vector.
        pad(&mut members, end, effective(natural.min(max_align)), value.size);
        let fields = members.iter().map(|member| member.ty.clone()).collect();
        let ty = PieceType::Struct { fields, packed };
        Self { ty, members, size: value.size, align: effective(natural), has_holes, drops_data }
    }
}
