//! A Fortran module as data. Nothing here refers to clang.

use std::ops::Index;

use super::names::NameId;

pub(super) struct Module {
    pub name: String,
    /// Each derived type comes before its uses.
    pub items: Vec<Item>,
    /// By [`NameId`].
    pub names: Vec<Name>,
}

pub(super) struct Name {
    pub c: String,
    pub fortran: String,
}

impl Index<NameId> for Module {
    type Output = Name;

    fn index(&self, id: NameId) -> &Name {
        &self.names[id.0]
    }
}

pub(super) struct Item {
    pub comments: Comments,
    pub body: Body,
}

/// Lines of text around a declaration. An empty line separates two comments.
#[derive(Clone, Default)]
pub(super) struct Comments {
    pub before: Vec<String>,
    pub beside: Vec<String>,
    pub after: Vec<String>,
}

pub(super) enum Body {
    Constant(NameId, Constant),
    /// With a title for a comment.
    Enumeration(String, Vec<Enumerator>),
    /// A `typedef` of a number, as a name for its kind.
    Kind(NameId, &'static str),
    Record(Record),
    Procedure(Procedure),
    Variable(Variable),
    /// A C name, and why it has no counterpart.
    LeftOut(String, String),
    /// Only a comment.
    Note(String),
}

pub(super) enum Constant {
    Integer { kind: &'static str, bits: u32, value: i64 },
    Float(f32),
    Double { kind: &'static str, value: f64 },
    Logical(bool),
    Text(Vec<u8>),
    Address { is_function: bool, value: i64 },
}

pub(super) struct Enumerator {
    pub name: NameId,
    pub value: i32,
    pub comments: Comments,
}

/// The type of a scalar. Kinds are the names in `iso_c_binding`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spec {
    Integer(&'static str),
    Real(&'static str),
    Complex(&'static str),
    Logical,
    Character,
    Pointer,
    FunctionPointer,
    Derived(NameId),
}

#[derive(Clone)]
pub(super) struct Object {
    pub spec: Spec,
    /// In Fortran's order. `None` is `*`.
    pub extents: Vec<Option<u64>>,
}

impl From<Spec> for Object {
    fn from(spec: Spec) -> Self {
        Self { spec, extents: Vec::new() }
    }
}

pub(super) struct Record {
    pub name: NameId,
    pub components: Vec<Component>,
}

pub(super) struct Component {
    pub name: String,
    pub object: Object,
    pub comments: Comments,
}

pub(super) struct Procedure {
    pub name: NameId,
    pub link: Link,
    /// As C declares it.
    pub prototype: String,
    pub dummies: Vec<Dummy>,
    pub result: Option<Spec>,
}

pub(super) enum Link {
    Symbol(String),
    /// The interface of a callback.
    Abstract,
    Shim(Shim),
}

/// A C function that stands between Fortran and the library.
pub(super) struct Shim {
    pub action: Action,
    /// The C types of what the library takes.
    pub parameters: Vec<String>,
    pub result: Option<String>,
}

pub(super) enum Action {
    Call(String),
    TakeAddress(String),
}

pub(super) struct Dummy {
    /// Empty if C gives none.
    pub name: String,
    pub object: Object,
    pub passing: Passing,
    pub comments: Comments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    Value,
    /// A C pointer, which may be null and which C may keep.
    Pointer {
        is_const: bool,
    },
    /// By address to the shim, which passes the value on.
    ShimInput,
    /// Where the shim stores the result.
    ShimOutput,
}

pub(super) struct Variable {
    pub name: NameId,
    pub symbol: String,
    pub object: Object,
    pub is_const: bool,
    pub is_volatile: bool,
}
