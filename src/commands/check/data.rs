//! The layout of data as a list of scalars, which is all that two languages must agree on.

use std::collections::BTreeSet;
use std::fmt;

use firabi_abi::FloatKind;

#[derive(Clone, PartialEq)]
pub(super) struct Data {
    pub size: u64,
    pub kind: Kind,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Scalar(Class),
    /// An array, a string, a vector or a complex number.
    Repeated(Box<Data>),
    Record(Vec<Field>),
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub offset: u64,
    pub data: Data,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// Signed or unsigned. Logicals, characters and enumerations count as integers.
    Integer,
    Pointer,
    Real(FloatKind),
    /// A union, a bit-field, or anything else that may validly be read as several types.
    Unknown,
}

/// A scalar somewhere in a [`Data`].
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub offset: u64,
    pub size: u64,
    pub class: Class,
    /// The innermost field that holds it; empty if there is none.
    pub field: &'a str,
}

impl Leaf<'_> {
    /// Whether one can be read as the other. An integer can hold an address.
    pub fn is_like(&self, other: &Leaf) -> bool {
        match (self.class, other.class) {
            (Class::Unknown, _) | (_, Class::Unknown) => true,
            (Class::Real(_), _) | (_, Class::Real(_)) => self.class == other.class,
            _ => self.size == other.size,
        }
    }
}

impl fmt::Display for Leaf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Integer => write!(f, "an integer of {} bits", 8 * self.size)?,
            Class::Real(kind) => write!(f, "a real of {} bits", 8 * kind.bytes())?,
            Class::Pointer => f.write_str("a pointer")?,
            Class::Unknown => f.write_str("other data")?,
        }
        if self.field.is_empty() { Ok(()) } else { write!(f, " (`{}`)", self.field) }
    }
}

impl Data {
    pub fn scalar(class: Class, size: u64) -> Self {
        Self { size, kind: Kind::Scalar(class) }
    }

    pub fn repeated(element: Self, size: u64) -> Self {
        Self { size, kind: Kind::Repeated(Box::new(element)) }
    }

    pub fn record(fields: Vec<Field>, size: u64) -> Self {
        Self { size, kind: Kind::Record(fields) }
    }

    /// Empty if it is not a record.
    pub fn fields(&self) -> &[Field] {
        if let Kind::Record(fields) = &self.kind { fields } else { &[] }
    }

    /// Its size without the padding after the last field.
    pub fn end(&self) -> u64 {
        self.fields().iter().map(|it| it.offset + it.data.size).max().unwrap_or(self.size)
    }

    pub fn is_record(&self) -> bool {
        matches!(self.kind, Kind::Record(_))
    }

    pub fn is_scalar(&self, class: Class) -> bool {
        matches!(self.kind, Kind::Scalar(own) if own == class)
    }

    /// The scalar that holds the byte at `offset`, treating this as the element of an unbounded
    /// array. `None` for padding.
    pub fn leaf_at(&self, offset: u64) -> Option<Leaf<'_>> {
        let (mut data, mut start, mut field) = (self, 0, "");
        loop {
            start += (offset - start).checked_div(data.size)? * data.size;
            match &data.kind {
                &Kind::Scalar(class) => {
                    return Some(Leaf { offset: start, size: data.size, class, field });
                }
                Kind::Repeated(element) => data = element,
                Kind::Record(fields) => {
                    let holds = |it: &&Field| {
                        (it.offset..it.offset + it.data.size).contains(&(offset - start))
                    };
                    let inner = fields.iter().find(holds)?;
                    (data, start, field) = (&inner.data, start + inner.offset, &inner.name);
                }
            }
        }
    }

    /// The offsets of its scalars. For an array, only the first two elements and the last are
    /// included.
    pub fn offsets(&self) -> BTreeSet<u64> {
        let moved =
            |data: &Self, by: u64| data.offsets().into_iter().map(move |offset| by + offset);
        match &self.kind {
            _ if self.size == 0 => BTreeSet::new(),
            Kind::Scalar(_) => BTreeSet::from([0]),
            Kind::Repeated(element) => {
                let last = self.size.saturating_sub(element.size);
                let starts = BTreeSet::from([0, element.size.min(last), last]);
                starts.into_iter().flat_map(|start| moved(element, start)).collect()
            }
            Kind::Record(fields) => {
                fields.iter().flat_map(|it| moved(&it.data, it.offset)).collect()
            }
        }
    }

    /// The first pair of scalars before `end` that overlap and are not alike. Padding matches
    /// anything.
    pub fn first_clash<'a>(&'a self, other: &'a Self, end: u64) -> Option<(Leaf<'a>, Leaf<'a>)> {
        (&self.offsets() | &other.offsets()).range(..end).find_map(|&offset| {
            let (ours, theirs) = self.leaf_at(offset).zip(other.leaf_at(offset))?;
            let is_known = ours.class != Class::Unknown && theirs.class != Class::Unknown;
            let agrees = ours.offset == theirs.offset && ours.is_like(&theirs);
            (is_known && !agrees).then_some((ours, theirs))
        })
    }

    /// The first scalar that differs from the sender's, and the sender's scalar at that offset.
    pub fn first_difference<'a>(&'a self, sent: &'a Self) -> Option<(Leaf<'a>, Option<Leaf<'a>>)> {
        let offsets = &self.offsets() | &sent.offsets();
        offsets.range(..self.size).find_map(|&offset| {
            let (ours, theirs) = (self.leaf_at(offset)?, sent.leaf_at(offset));
            let agrees = match theirs {
                _ if ours.class == Class::Unknown => true,
                Some(it) => {
                    it.class == Class::Unknown || it.offset == ours.offset && it.is_like(&ours)
                }
                // One side may declare the other's padding as explicit bytes.
                None => ours.size == 1,
            };
            (!agrees).then_some((ours, theirs))
        })
    }
}
