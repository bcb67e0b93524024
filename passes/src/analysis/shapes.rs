//! The bounds that a `!fir.shape` holds, and the section that a `!fir.slice` selects.
//!
//! Neither has a value at run time, so each must come straight from the operation that makes it.

use firabi_ir::{Body, OpKind, Value, view};

/// A `fir.shape`, `fir.shape_shift` or `fir.shift`. Either list may be empty.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub lower_bounds: Vec<Value>,
    pub extents: Vec<Value>,
}

impl Shape {
    /// `None` if the value comes from anywhere else, such as a block argument.
    pub fn of(body: &Body, shape: Value) -> Option<Self> {
        let view::Shape { bounds } = body.made_by(shape)?;
        let (lower_bounds, extents) = match body.defining_op(shape)?.kind {
            OpKind::Shape => (Vec::new(), bounds.to_vec()),
            OpKind::Shift => (bounds.to_vec(), Vec::new()),
            _ => bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).unzip(),
        };
        Some(Self { lower_bounds, extents })
    }
}

/// A `fir.slice`.
#[derive(Clone, Debug, Default)]
pub struct Slice<'a> {
    pub subscripts: Vec<Subscript>,
    /// The component that it takes of each element.
    pub path: &'a [Value],
    pub substring: Option<Substring>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subscript {
    /// It drops its dimension.
    Scalar(Value),
    Range {
        first: Value,
        last: Value,
        step: Value,
    },
}

/// In characters.
#[derive(Clone, Copy, Debug)]
pub struct Substring {
    pub offset: Value,
    pub length: Value,
}

impl<'a> Slice<'a> {
    /// `None` if the value comes from anywhere else, such as a block argument.
    pub fn of(body: &'a Body, slice: Value) -> Option<Self> {
        let view::Slice { triples, path, substring } = body.made_by(slice)?;
        let subscript =
            |&[first, last, step]: &[Value; 3]| match body.defined_as(last, OpKind::Undefined) {
                Some(_) => Subscript::Scalar(first),
                None => Subscript::Range { first, last, step },
            };
        Some(Self {
            subscripts: triples.as_chunks().0.iter().map(subscript).collect(),
            path,
            substring: substring
                .first_chunk()
                .map(|&[offset, length]| Substring { offset, length }),
        })
    }
}
