//! The scalars inside a value, for tests that fill or check them one by one.

use firabi_abi::{DataLayout, Type};

/// An integer, real, bool or pointer inside a value.
#[derive(Clone, Debug)]
pub struct Scalar {
    pub ty: Type,
    /// The offset in bytes from the start of the value.
    pub offset: u64,
}

/// Every scalar of a type, in memory order. Complex numbers and vectors give their parts.
pub fn scalars(layout: &DataLayout, ty: &Type) -> Vec<Scalar> {
    let repeated = |element: &Type, len: u64| {
        let stride = layout.layout(element).expect("the target has the type").size;
        (0..len).map(|index| (element.clone(), index * stride)).collect()
    };
    let members: Vec<(Type, u64)> = match ty {
        Type::Complex(kind) => repeated(&Type::Float(*kind), 2),
        Type::Array { element, len } => repeated(element, *len),
        Type::Vector { element, len } => repeated(element, u64::from(*len)),
        Type::Record(record) => {
            let offsets = layout.record_layout(record).expect("the target has the type").offsets;
            record.fields().iter().cloned().zip(offsets).collect()
        }
        _ => return vec![Scalar { ty: ty.clone(), offset: 0 }],
    };
    let inside = |(member, at): (Type, u64)| {
        let moved = move |scalar: Scalar| Scalar { offset: at + scalar.offset, ..scalar };
        scalars(layout, &member).into_iter().map(moved)
    };
    members.into_iter().flat_map(inside).collect()
}
