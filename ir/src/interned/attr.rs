//! Attributes: the constant data on operations, functions and arguments.

use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

use smallvec::SmallVec;

use super::interner::Interner;
use super::parameters::{self, Parameter};
use crate::{Name, Type, TypeKind};

/// An interned attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(u32);

/// What an [`Attr`] holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the parts of the syntax")]
pub enum AttrKind {
    /// No value: only the name counts.
    Unit,
    /// Sign-extended, except for `i1` and unsigned types.
    Int { value: i128, ty: Type },
    /// A real number, by its encoding.
    Float { bits: u128, ty: Type },
    /// Any bytes.
    String(Box<[u8]>),
    /// A type.
    Type(Type),
    /// `@a::@b`, outermost first.
    Symbol(SmallVec<[Name; 2]>),
    /// `[a, b]`
    Array(Vec<Attr>),
    /// `{name = a}`
    Dictionary(Attrs),
    /// `array<i32: 1, 2>`
    IntArray { element: Type, values: Vec<i64> },
    /// A constant array.
    Dense(Dense),
    /// `#fir.type_is<T>` when exact, else `#fir.class_is<T>`.
    TypeGuard { exact: bool, ty: Type },
    /// The keys and values of `#dlti.dl_spec<...>`.
    DataLayout(Vec<(Attr, Attr)>),
    /// `#name<body>`, kept as text with aliases expanded.
    Dialect { name: Name, body: Option<Box<str>> },
}

/// `dense<...> : tensor<...>`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dense {
    /// A tensor or vector type.
    pub ty: Type,
    /// Little-endian scalars of [`Self::scalar_bytes`] each: every element, or one for them all.
    pub data: Box<[u8]>,
}

impl Dense {
    /// The element type and count of a tensor or vector type.
    pub(crate) fn shape_of(ty: Type) -> Option<(Type, u64)> {
        match ty.kind() {
            &TypeKind::Vector { len, element } => Some((element, len)),
            TypeKind::Tensor { extents, element } => {
                Some((*element, extents.iter().try_fold(1_u64, |n, &e| n.checked_mul(e))?))
            }
            _ => None,
        }
    }

    /// The type of each element.
    pub fn element(&self) -> Type {
        Self::shape_of(self.ty).map_or(Type::NONE, |shape| shape.0)
    }

    /// The number of elements, however many are stored.
    pub fn count(&self) -> u64 {
        Self::shape_of(self.ty).map_or(0, |shape| shape.1)
    }

    /// The element type, or the type of its parts if it is complex.
    pub fn scalar(&self) -> Type {
        self.element().complex_part().unwrap_or(self.element())
    }

    /// The size of one stored scalar.
    pub fn scalar_bytes(&self) -> usize {
        let scalar = self.scalar();
        let bits = scalar.int_bits().or(scalar.float_kind().map(|kind| kind.bits()));
        bits.unwrap_or(8).div_ceil(8) as usize
    }

    pub(crate) fn element_bytes(&self) -> usize {
        self.scalar_bytes() * if self.scalar() == self.element() { 1 } else { 2 }
    }

    /// Whether `data` holds one element that stands for all.
    pub fn is_splat(&self) -> bool {
        self.data.len() == self.element_bytes()
    }

    /// The bits of each stored scalar.
    pub fn scalars(&self) -> impl Iterator<Item = u128> + Clone {
        self.data.chunks(self.scalar_bytes()).map(|bytes| {
            bytes.iter().rev().fold(0, |value: u128, &byte| value << 8 | u128::from(byte))
        })
    }
}

/// An attribute, with the parameters of a dialect attribute once they have been asked for.
struct Stored(AttrKind, OnceLock<Box<[Parameter]>>);

impl PartialEq for Stored {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Stored {}

impl Hash for Stored {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

static ATTRS: LazyLock<Interner<Stored>> = LazyLock::new(|| {
    let attrs = Interner::new();
    attrs.intern(Stored(AttrKind::Unit, OnceLock::new()));
    attrs
});

impl Attr {
    /// The value of a flag, which is written as its name alone.
    pub const UNIT: Self = Self(0);

    /// Interns an attribute.
    pub fn new(kind: AttrKind) -> Self {
        Self(ATTRS.intern(Stored(kind, OnceLock::new())))
    }

    /// What it holds.
    #[inline]
    pub fn kind(self) -> &'static AttrKind {
        &ATTRS.get(self.0).0
    }

    /// An integer of type `ty`, wrapped to its width.
    pub fn int(value: i128, ty: Type) -> Self {
        let spare = 128 - ty.int_bits().unwrap_or(128).clamp(1, 128);
        let value = match ty == Type::I1 || ty.is_unsigned() {
            true => ((value << spare) as u128 >> spare) as i128,
            false => value << spare >> spare,
        };
        Self::new(AttrKind::Int { value, ty })
    }

    /// `true` or `false`, which is an `i1`.
    pub fn bool(value: bool) -> Self {
        Self::int(value.into(), Type::I1)
    }

    /// The float of type `ty` that is nearest to `value`.
    pub fn float(value: f64, ty: Type) -> Self {
        let kind = ty.float_kind().unwrap_or(crate::FloatKind::F64);
        Self::new(AttrKind::Float { bits: super::float::from_f64(value, kind), ty })
    }

    /// A string, which need not be UTF-8.
    pub fn string(text: impl AsRef<[u8]>) -> Self {
        Self::new(AttrKind::String(text.as_ref().into()))
    }

    /// A type as an attribute.
    pub fn of_type(ty: Type) -> Self {
        Self::new(AttrKind::Type(ty))
    }

    /// `@name`
    pub fn symbol(name: Name) -> Self {
        Self::new(AttrKind::Symbol(SmallVec::from_elem(name, 1)))
    }

    /// `[items]`
    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(AttrKind::Array(items.into_iter().collect()))
    }

    /// `{attrs}`
    pub fn dictionary(attrs: Attrs) -> Self {
        Self::new(AttrKind::Dictionary(attrs))
    }

    /// `array<element: values>`
    pub fn int_array(element: Type, values: Vec<i64>) -> Self {
        Self::new(AttrKind::IntArray { element, values })
    }

    /// `#name<body>`
    pub fn dialect(name: &str, body: &str) -> Self {
        Self::new(AttrKind::Dialect { name: name.into(), body: Some(body.into()) })
    }

    /// The value of an integer or a boolean.
    pub fn as_int(self) -> Option<i128> {
        match *self.kind() {
            AttrKind::Int { value, .. } => Some(value),
            _ => None,
        }
    }

    /// A string that is UTF-8.
    pub fn as_str(self) -> Option<&'static str> {
        match self.kind() {
            AttrKind::String(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The type that it holds.
    pub fn as_type(self) -> Option<Type> {
        match *self.kind() {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The innermost name of a symbol reference.
    pub fn as_symbol(self) -> Option<Name> {
        match self.kind() {
            AttrKind::Symbol(path) => path.last().copied(),
            _ => None,
        }
    }

    /// The items of `[...]`.
    pub fn as_array(self) -> Option<&'static [Self]> {
        match self.kind() {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of `{...}`.
    pub fn as_dictionary(self) -> Option<&'static Attrs> {
        match self.kind() {
            AttrKind::Dictionary(attrs) => Some(attrs),
            _ => None,
        }
    }

    /// The integers of an `array<...>` or of a dense attribute.
    pub fn as_ints(self) -> Option<Vec<i64>> {
        match self.kind() {
            AttrKind::IntArray { values, .. } => Some(values.clone()),
            // The bound keeps a huge splat from being expanded; no list of this sort is long.
            AttrKind::Dense(dense)
                if dense.element().int_bits().is_some() && dense.count() < 256 =>
            {
                let stored: Vec<_> = dense.scalars().map(|bits| bits as i64).collect();
                Some(stored.into_iter().cycle().take(dense.count() as usize).collect())
            }
            _ => None,
        }
    }

    /// The text between the angle brackets of a dialect attribute.
    pub fn body(self) -> Option<&'static str> {
        match self.kind() {
            AttrKind::Dialect { body, .. } => body.as_deref(),
            _ => None,
        }
    }

    /// The parameters of a dialect attribute. Its text is parsed only once.
    pub(crate) fn parameters(self) -> &'static [Parameter] {
        ATTRS.get(self.0).1.get_or_init(|| parameters::parse(self.body().unwrap_or("")))
    }

    /// The words of a set of flags such as `#arith.fastmath<nnan,contract>`.
    pub fn flags(self) -> impl Iterator<Item = &'static str> {
        self.body().unwrap_or("").split(',').map(str::trim).filter(|flag| !flag.is_empty())
    }
}

/// An attribute dictionary, ordered by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(SmallVec<[(Name, Attr); 2]>);

impl Attrs {
    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries, by name.
    pub fn iter(&self) -> impl Iterator<Item = (Name, Attr)> {
        self.0.iter().copied()
    }

    /// The value called `name`.
    pub fn get(&self, name: &str) -> Option<Attr> {
        self.0.iter().find(|entry| entry.0.as_str() == name).map(|entry| entry.1)
    }

    /// Whether there is an entry called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Returns the value that it replaces.
    pub fn set(&mut self, name: impl Into<Name>, value: Attr) -> Option<Attr> {
        let name = name.into();
        match self.0.binary_search_by(|entry| entry.0.as_str().cmp(name.as_str())) {
            Ok(at) => Some(std::mem::replace(&mut self.0[at].1, value)),
            Err(at) => {
                self.0.insert(at, (name, value));
                None
            }
        }
    }

    /// [`Self::set`], for a chain of calls.
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, value: Attr) -> Self {
        self.set(name, value);
        self
    }

    /// Returns the value that it removes.
    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        let at = self.0.iter().position(|entry| entry.0.as_str() == name)?;
        Some(self.0.remove(at).1)
    }

    /// The value called `name`, if it is an integer.
    pub fn int(&self, name: &str) -> Option<i128> {
        self.get(name)?.as_int()
    }

    /// The value called `name`, if it is a string in UTF-8.
    pub fn string(&self, name: &str) -> Option<&'static str> {
        self.get(name)?.as_str()
    }

    /// The value called `name`, if it is a type.
    pub fn ty(&self, name: &str) -> Option<Type> {
        self.get(name)?.as_type()
    }

    /// The value called `name`, if it refers to a symbol.
    pub fn symbol(&self, name: &str) -> Option<Name> {
        self.get(name)?.as_symbol()
    }

    /// The items of an array attribute; none if it is absent.
    pub fn array(&self, name: &str) -> &'static [Attr] {
        self.get(name).and_then(Attr::as_array).unwrap_or_default()
    }

    /// Whether the set of flags called `name` holds `flag`.
    pub fn has_flag(&self, name: &str, flag: &str) -> bool {
        self.get(name).is_some_and(|set| set.flags().any(|member| member == flag))
    }
}

impl Extend<(Name, Attr)> for Attrs {
    fn extend<I: IntoIterator<Item = (Name, Attr)>>(&mut self, entries: I) {
        for (name, value) in entries {
            self.set(name, value);
        }
    }
}

impl FromIterator<(Name, Attr)> for Attrs {
    fn from_iter<I: IntoIterator<Item = (Name, Attr)>>(entries: I) -> Self {
        let mut attrs = Self::default();
        attrs.extend(entries);
        attrs
    }
}
