//! The scalars inside a value, for tests that fill or check them one by one.

use std::ops::Range;

use firabi_abi::{DataLayout, MemberKind, Record, Type};

/// An integer, real, bool or pointer inside a value.
#[derive(Clone, Debug)]
pub struct Scalar {
    pub ty: Type,
    /// The offset in bytes from the start of the value.
    pub offset: u64,
    /// The bits of a bit-field, counted from the start of the byte at `offset`.
    pub bits: Option<Range<u64>>,
}

/// Every scalar of a type, in the order of their declarations. Complex numbers and vectors give
/// their parts, and a bit-field without a name gives nothing.
pub fn scalars(layout: &DataLayout, ty: &Type) -> Vec<Scalar> {
    let repeated = |element: &Type, len: u64| {
        let stride = layout.layout(element).expect("the target has the type").size;
        (0..len).flat_map(|index| moved(scalars(layout, element), index * stride)).collect()
    };
    match ty {
        Type::Complex(kind) => repeated(&Type::Float(*kind), 2),
        Type::Array { element, len } => repeated(element, *len),
        Type::Vector { element, len } => repeated(element, u64::from(*len)),
        Type::Record(record) => of_record(layout, record),
        _ => vec![Scalar { ty: ty.clone(), offset: 0, bits: None }],
    }
}

fn of_record(layout: &DataLayout, record: &Record) -> Vec<Scalar> {
    let offsets = layout.record_layout(record).expect("the target has the type").bit_offsets;
    let mut found = Vec::new();
    for (member, bit) in record.members().zip(offsets) {
        match member.kind {
            MemberKind::BitField { named: false, .. } => {}
            MemberKind::BitField { width, .. } => {
                let bits = Some(bit % 8..bit % 8 + u64::from(width));
                found.push(Scalar { ty: member.ty, offset: bit / 8, bits });
            }
            _ => found.extend(moved(scalars(layout, &member.ty), bit / 8)),
        }
    }
    found
}

fn moved(scalars: Vec<Scalar>, by: u64) -> impl Iterator<Item = Scalar> {
    scalars.into_iter().map(move |scalar| Scalar { offset: by + scalar.offset, ..scalar })
}
