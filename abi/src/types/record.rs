//! Structs and unions, with everything that C can say about their members.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Type, write_list};

/// What a record says about itself, apart from its members. The default is a plain `struct`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RecordOptions {
    /// Whether it is a `union`.
    pub union: bool,
    /// `__attribute__((packed))`.
    pub packed: bool,
    /// `__attribute__((aligned(N)))`, in bytes. It can only raise the alignment.
    pub align: Option<u64>,
    /// `#pragma pack(N)`, in bytes.
    pub max_member_align: Option<u64>,
}

/// A member of a record, for [`Type::record_with`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Member {
    /// The declared type.
    pub ty: Type,
    /// Whether it is a bit-field or a flexible array.
    pub kind: MemberKind,
    /// `_Alignas(N)` or `__attribute__((aligned(N)))`, in bytes. A bit-field cannot have one.
    pub align: Option<u64>,
    /// `__attribute__((packed))` on this member alone.
    pub packed: bool,
}

/// The kinds of [`Member`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemberKind {
    /// A member that has all the bytes of its type.
    Plain,
    /// Some bits of an integer or a bool.
    BitField {
        /// In bits. Only a bit-field without a name can have none.
        width: u32,
        /// A bit-field without a name is padding, and on most targets does not align its record.
        named: bool,
    },
    /// `T name[]` at the end of a struct. Its type is an array of no elements.
    FlexibleArray,
}

impl Member {
    /// `T name`.
    pub fn new(ty: Type) -> Self {
        Self { ty, kind: MemberKind::Plain, align: None, packed: false }
    }

    /// `T name : width`.
    pub fn bit_field(ty: Type, width: u32) -> Self {
        Self { kind: MemberKind::BitField { width, named: true }, ..Self::new(ty) }
    }

    /// `T : width`.
    pub fn unnamed_bit_field(ty: Type, width: u32) -> Self {
        Self { kind: MemberKind::BitField { width, named: false }, ..Self::new(ty) }
    }

    /// `T name[]`.
    pub fn flexible_array(element: Type) -> Self {
        Self { kind: MemberKind::FlexibleArray, ..Self::new(Type::array(element, 0)) }
    }

    /// This member, aligned to at least `align` bytes.
    #[must_use]
    pub fn aligned(self, align: u64) -> Self {
        Self { align: Some(align), ..self }
    }
}

/// Writes `f32`, `i32:3`, `pad u8:0`, `i8[]`, `f32 aligned(16)` or `i64 packed`.
impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, &self.ty) {
            (MemberKind::BitField { width, named: true }, ty) => write!(f, "{ty}:{width}")?,
            (MemberKind::BitField { width, named: false }, ty) => write!(f, "pad {ty}:{width}")?,
            (MemberKind::FlexibleArray, Type::Array { element, .. }) => write!(f, "{element}[]")?,
            (_, ty) => ty.fmt(f)?,
        }
        self.align.map_or(Ok(()), |align| write!(f, " aligned({align})"))?;
        f.write_str(if self.packed { " packed" } else { "" })
    }
}

/// A [`Member`] without its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Declarator {
    pub kind: MemberKind,
    pub align: Option<u64>,
    pub packed: bool,
}

impl Declarator {
    pub const PLAIN: Self = Self { kind: MemberKind::Plain, align: None, packed: false };
}

/// The contents of a [`Type::Record`]. Records with equal members and options are equal.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    // This field comes first, so that the derived comparison rejects most unequal records without
    // recursion.
    hash: u64,
    pub(crate) depth: u32,
    options: RecordOptions,
    pub(crate) declarators: Box<[Declarator]>,
    fields: Box<[Type]>,
}

impl Record {
    pub(crate) fn new(members: impl Iterator<Item = Member>, options: RecordOptions) -> Self {
        let split = |Member { ty, kind, align, packed }| (ty, Declarator { kind, align, packed });
        let (fields, declarators): (Vec<_>, Vec<_>) = members.map(split).unzip();
        let mut hasher = DefaultHasher::new();
        (&fields, &declarators, options).hash(&mut hasher);
        Self {
            hash: hasher.finish(),
            depth: fields.iter().map(Type::depth).max().unwrap_or(0).saturating_add(1),
            options,
            declarators: declarators.into(),
            fields: fields.into(),
        }
    }

    /// The declared type of each member, in order.
    pub fn fields(&self) -> &[Type] {
        &self.fields
    }

    /// The members, in order.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Member> {
        let join = |(ty, &Declarator { kind, align, packed }): (&Type, _)| Member {
            ty: ty.clone(),
            kind,
            align,
            packed,
        };
        self.fields.iter().zip(&self.declarators).map(join)
    }

    /// What the record says about itself.
    pub fn options(&self) -> RecordOptions {
        self.options
    }

    /// Whether the record is `__attribute__((packed))`.
    pub fn is_packed(&self) -> bool {
        self.options.packed
    }

    /// Whether the record is a `union`.
    pub fn is_union(&self) -> bool {
        self.options.union
    }
}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// Writes `{i8, f64}`, `packed{i8, f64}`, `union{i32, f32}` or `align(32) pack(2) {i8, i32}`.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RecordOptions { union, packed, align, max_member_align } = self.options;
        align.map_or(Ok(()), |align| write!(f, "align({align}) "))?;
        max_member_align.map_or(Ok(()), |align| write!(f, "pack({align}) "))?;
        f.write_str(match (packed, union) {
            (false, false) => "{",
            (false, true) => "union{",
            (true, false) => "packed{",
            (true, true) => "packed union{",
        })?;
        write_list(f, self.members())?;
        f.write_str("}")
    }
}
