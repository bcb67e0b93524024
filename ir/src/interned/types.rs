//! FIR's types.

use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::interner::Interner;
use crate::{Attr, Name};

/// An interned type. `{}` shows records by name; `{:#}` spells them out, as FIR text needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the parts of the syntax")]
pub enum TypeKind {
    /// `i32`, `si32` or `ui32`
    Int { bits: u32, sign: Signedness },
    /// `index`
    Index,
    /// `f32` and the other reals
    Float(FloatKind),
    /// `complex<f32>`
    Complex(Type),
    /// `kind` is the size in bytes.
    Logical { kind: u8 },
    /// `kind` is the size of one character in bytes; no `len` means that it is known at run time.
    Char { kind: u8, len: Option<u64> },
    /// `none`
    None,
    /// The address of a value of a known type.
    Pointer { kind: PointerKind, pointee: Type, volatile: bool },
    /// `!llvm.ptr`
    OpaquePointer { address_space: u32 },
    /// A descriptor: `!fir.box`, or `!fir.class` when polymorphic.
    Box { inner: Type, polymorphic: bool, volatile: bool },
    /// The address and length of a character string.
    BoxChar { kind: u8 },
    /// `!fir.boxproc`: a procedure as a value.
    BoxProc(Type),
    /// Extents are in column-major order. None at all means assumed rank.
    Array { extents: Vec<Option<u64>>, element: Type },
    /// `!fir.type`
    Record(Record),
    /// `tuple<...>`
    Tuple(Vec<Type>),
    /// `(inputs) -> results`
    Function { inputs: Vec<Type>, results: Vec<Type> },
    /// `vector<4xf32>`
    Vector { len: u64, element: Type },
    /// Row-major; only the type of a dense attribute.
    Tensor { extents: Vec<u64>, element: Type },
    /// Row-major.
    MemRef { extents: Vec<Option<u64>>, element: Type, space: Option<Attr> },
    /// `!fir.shape`: the extents of an array of this rank.
    Shape(u32),
    /// `!fir.shapeshift`: lower bounds and extents.
    ShapeShift(u32),
    /// `!fir.shift`: lower bounds.
    Shift(u32),
    /// `!fir.slice`: a section.
    Slice(u32),
    /// `!fir.field`: the choice of a component.
    Field,
    /// `!fir.len`: the choice of a length parameter.
    Len,
    /// `!fir.tdesc`: the address of a type's description.
    TypeDesc(Type),
    /// `!fir.dscope`: one call's dummy arguments.
    DummyScope,
    /// A type that we only carry, by its text.
    Other(Box<str>),
}

/// What an integer type says of its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// Nothing, as for Fortran's `INTEGER`: each operation decides.
    Signless,
    /// `si32`
    Signed,
    /// `ui32`, as for Fortran's `UNSIGNED`.
    Unsigned,
}

/// The formats of real numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatKind {
    /// IEEE half precision.
    F16,
    /// bfloat16.
    BF16,
    /// IEEE single precision.
    F32,
    /// IEEE double precision.
    F64,
    /// The x87's extended precision.
    F80,
    /// IEEE quadruple precision.
    F128,
}

impl FloatKind {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::F16, Self::BF16, Self::F32, Self::F64, Self::F80, Self::F128];

    /// The bits that hold the value, without padding.
    pub fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
            Self::F80 => 80,
            Self::F128 => 128,
        }
    }

    /// Its name in FIR, such as `f32`.
    pub fn name(self) -> &'static str {
        ["f16", "bf16", "f32", "f64", "f80", "f128"][self as usize]
    }

    /// Fortran's `KIND` value.
    pub fn fortran_kind(self) -> u8 {
        [2, 3, 4, 8, 10, 16][self as usize]
    }
}

/// FIR's kinds of typed address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointerKind {
    /// `!fir.ref`
    Ref,
    /// `!fir.ptr`: the target of a `POINTER`.
    Ptr,
    /// `!fir.heap`: allocated storage.
    Heap,
    /// `!fir.llvm_ptr`: the only kind that may point at another address.
    Llvm,
}

/// A derived type. It is known by identity, not by its fields, so that it can refer to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record(u32);

struct RecordData {
    name: Name,
    members: OnceLock<Members>,
}

#[derive(PartialEq)]
pub(crate) struct Members {
    pub len_parameters: Vec<(Name, Type)>,
    pub fields: Vec<(Name, Type)>,
    pub packed: bool,
}

static RECORDS: boxcar::Vec<RecordData> = boxcar::Vec::new();

impl Record {
    /// A new record, distinct from every other, whose members come later.
    pub(crate) fn declare(name: Name) -> Self {
        Self(RECORDS.push(RecordData { name, members: OnceLock::new() }) as u32)
    }

    /// Gives the record its members; false if it already has others.
    pub(crate) fn define(self, members: Members) -> bool {
        let cell = &RECORDS[self.0 as usize].members;
        cell.set(members).map_or_else(|again| cell.get() == Some(&again), |()| true)
    }

    fn members(self) -> Option<&'static Members> {
        RECORDS[self.0 as usize].members.get()
    }

    /// Its name in FIR.
    pub fn name(self) -> Name {
        RECORDS[self.0 as usize].name
    }

    /// Its components, in order.
    pub fn fields(self) -> &'static [(Name, Type)] {
        self.members().map_or(&[], |members| &members.fields)
    }

    /// Its length parameters, in order.
    pub fn len_parameters(self) -> &'static [(Name, Type)] {
        self.members().map_or(&[], |members| &members.len_parameters)
    }

    /// Whether its components have no padding between them.
    pub fn is_packed(self) -> bool {
        self.members().is_some_and(|members| members.packed)
    }

    /// The position of the component called `name`.
    pub fn field_index(self, name: &str) -> Option<usize> {
        self.fields().iter().position(|(field, _)| field.as_str() == name)
    }

    /// Whether this is `c_ptr` or `c_funptr`, which stand for C's pointers.
    pub fn is_c_pointer(self) -> bool {
        let name = self.name().as_str();
        name.ends_with("T__builtin_c_ptr") || name.ends_with("T__builtin_c_funptr")
    }
}

static TYPES: LazyLock<Interner<TypeKind>> = LazyLock::new(|| {
    let types = Interner::new();
    // In the order of the constants below.
    let ints = [1, 8, 16, 32, 64].map(|bits| TypeKind::Int { bits, sign: Signedness::Signless });
    let others = [
        TypeKind::Index,
        TypeKind::Float(FloatKind::F32),
        TypeKind::Float(FloatKind::F64),
        TypeKind::None,
        TypeKind::OpaquePointer { address_space: 0 },
    ];
    for kind in ints.into_iter().chain(others) {
        types.intern(kind);
    }
    types
});

impl Type {
    /// `i1`
    pub const I1: Self = Self(0);
    /// `i8`
    pub const I8: Self = Self(1);
    /// `i16`
    pub const I16: Self = Self(2);
    /// `i32`
    pub const I32: Self = Self(3);
    /// `i64`
    pub const I64: Self = Self(4);
    /// `index`
    pub const INDEX: Self = Self(5);
    /// `f32`
    pub const F32: Self = Self(6);
    /// `f64`
    pub const F64: Self = Self(7);
    /// `none`
    pub const NONE: Self = Self(8);
    /// `!llvm.ptr`
    pub const POINTER: Self = Self(9);

    /// Interns a type.
    pub fn new(kind: TypeKind) -> Self {
        Self(TYPES.intern(kind))
    }

    /// What it is made of.
    #[inline]
    pub fn kind(self) -> &'static TypeKind {
        TYPES.get(self.0)
    }

    /// A signless integer.
    pub fn int(bits: u32) -> Self {
        Self::new(TypeKind::Int { bits, sign: Signedness::Signless })
    }

    /// A real.
    pub fn float(kind: FloatKind) -> Self {
        Self::new(TypeKind::Float(kind))
    }

    /// `(inputs) -> results`
    pub fn function(inputs: Vec<Self>, results: Vec<Self>) -> Self {
        Self::new(TypeKind::Function { inputs, results })
    }

    /// `tuple<members>`
    pub fn tuple(members: Vec<Self>) -> Self {
        Self::new(TypeKind::Tuple(members))
    }

    /// A new derived type, distinct from every other. Two in one module must not share a name.
    pub fn new_record(name: &str, fields: &[(&str, Self)]) -> Self {
        let record = Record::declare(name.into());
        let fields = fields.iter().map(|&(name, ty)| (name.into(), ty)).collect();
        record.define(Members { len_parameters: Vec::new(), fields, packed: false });
        Self::new(TypeKind::Record(record))
    }

    /// A tuple with no padding. FIR has only records for that, so this is one, named by its members.
    #[doc(hidden)]
    pub fn packed_tuple(members: &[Self]) -> Self {
        static KNOWN: LazyLock<Mutex<FxHashMap<Vec<Type>, Record>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let record = known.entry(members.to_vec()).or_insert_with(|| {
            let digest = FxBuildHasher.hash_one(Self::tuple(members.to_vec()).to_string());
            let record = Record::declare(Name::new(&format!("packed_{digest:016x}")));
            let names = (0..).map(|at| Name::new(&format!("m{at}")));
            let fields = names.zip(members.iter().copied()).collect();
            record.define(Members { len_parameters: Vec::new(), fields, packed: true });
            record
        });
        Self::new(TypeKind::Record(*record))
    }

    /// An array of one dimension; `None` for an extent known at run time.
    pub fn array(element: Self, extent: Option<u64>) -> Self {
        Self::new(TypeKind::Array { extents: vec![extent], element })
    }

    /// An address of the given kind.
    pub fn pointer(kind: PointerKind, pointee: Self) -> Self {
        Self::new(TypeKind::Pointer { kind, pointee, volatile: false })
    }

    /// The type of an address of `self`.
    pub fn reference(self) -> Self {
        let nested = matches!(self.kind(), TypeKind::Pointer { kind: PointerKind::Ref, .. });
        Self::pointer(if nested { PointerKind::Llvm } else { PointerKind::Ref }, self)
    }

    /// `!fir.box<self>`
    pub fn boxed(self) -> Self {
        Self::new(TypeKind::Box { inner: self, polymorphic: false, volatile: false })
    }

    /// The width of an integer or `index`, which has 64 bits on every target.
    pub fn int_bits(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Int { bits, .. } => Some(bits),
            TypeKind::Index => Some(64),
            _ => None,
        }
    }

    /// Whether it is an unsigned integer.
    pub fn is_unsigned(self) -> bool {
        matches!(self.kind(), TypeKind::Int { sign: Signedness::Unsigned, .. })
    }

    /// The format of a real.
    pub fn float_kind(self) -> Option<FloatKind> {
        match *self.kind() {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The type of a complex number's parts.
    pub fn complex_part(self) -> Option<Self> {
        match *self.kind() {
            TypeKind::Complex(part) => Some(part),
            _ => None,
        }
    }

    /// What a typed address points to.
    pub fn pointee(self) -> Option<Self> {
        match *self.kind() {
            TypeKind::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// The extents, outermost first, and the element type of a `memref`.
    pub fn memref(self) -> Option<(&'static [Option<u64>], Self)> {
        match self.kind() {
            TypeKind::MemRef { extents, element, .. } => Some((extents, *element)),
            _ => None,
        }
    }

    /// The derived type that it is.
    pub fn record(self) -> Option<Record> {
        match *self.kind() {
            TypeKind::Record(record) => Some(record),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(&'static [Self], &'static [Self])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// Whether a value of this type is one address of data or code.
    pub fn is_address(self) -> bool {
        use TypeKind::{BoxProc, Function, OpaquePointer, Pointer, TypeDesc};
        matches!(
            self.kind(),
            Pointer { .. } | OpaquePointer { .. } | Function { .. } | BoxProc(_) | TypeDesc(_)
        )
    }

    /// Whether this is an integer, real, complex or logical type.
    pub fn is_number(self) -> bool {
        use TypeKind::{Complex, Float, Int, Logical};
        matches!(self.kind(), Int { .. } | Float(_) | Complex(_) | Logical { .. })
    }

    /// Whether it is a descriptor.
    pub fn is_box(self) -> bool {
        matches!(self.kind(), TypeKind::Box { .. })
    }

    /// Whether it is a descriptor of a `CLASS`.
    pub fn is_polymorphic(self) -> bool {
        matches!(self.kind(), TypeKind::Box { polymorphic: true, .. })
    }

    /// Whether it is a volatile address or descriptor.
    pub fn is_volatile(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Pointer { volatile: true, .. } | TypeKind::Box { volatile: true, .. }
        )
    }

    /// What lies behind any addresses and descriptors: the array, record or scalar itself.
    pub fn entity(mut self) -> Self {
        while let TypeKind::Pointer { pointee: inner, .. } | TypeKind::Box { inner, .. } =
            *self.kind()
        {
            self = inner;
        }
        self
    }

    /// The element type of an array; any other type is its own.
    pub fn element(self) -> Self {
        match *self.kind() {
            TypeKind::Array { element, .. } => element,
            _ => self,
        }
    }

    /// The extents of an array; none for a scalar or assumed rank.
    pub fn extents(self) -> &'static [Option<u64>] {
        match self.kind() {
            TypeKind::Array { extents, .. } => extents,
            _ => &[],
        }
    }

    /// The rank of the [entity](Self::entity); `None` for assumed rank.
    pub fn rank(self) -> Option<usize> {
        match self.entity().kind() {
            TypeKind::Array { extents, .. } if extents.is_empty() => None,
            TypeKind::Array { extents, .. } => Some(extents.len()),
            _ => Some(0),
        }
    }

    /// Whether it is an address in the one space that FIR's own types know.
    pub(crate) fn is_generic_address(self) -> bool {
        self.is_address() && !matches!(self.kind(), TypeKind::OpaquePointer { address_space: 1.. })
    }

    /// Whether flang lets one stand for the other in a constant, as it does a longer descriptor.
    pub(crate) fn resembles(self, other: Self) -> bool {
        self == other
            || self.is_generic_address() && other.is_generic_address()
            || self.is_box() && other.is_box()
    }

    /// The types that it is written in terms of. A derived type is known by its name, so it has none.
    pub(crate) fn parts(self) -> impl Iterator<Item = Self> {
        use TypeKind as K;
        let (first, second): (&[Self], &[Self]) = match self.kind() {
            K::Complex(inner)
            | K::Pointer { pointee: inner, .. }
            | K::Box { inner, .. }
            | K::BoxProc(inner)
            | K::TypeDesc(inner)
            | K::Array { element: inner, .. }
            | K::Vector { element: inner, .. }
            | K::Tensor { element: inner, .. }
            | K::MemRef { element: inner, .. } => (std::slice::from_ref(inner), &[]),
            K::Tuple(members) => (members, &[]),
            K::Function { inputs, results } => (inputs, results),
            _ => (&[], &[]),
        };
        first.iter().chain(second).copied()
    }

    /// The types that lie in its own storage, and not behind an address.
    pub(crate) fn held(self) -> impl Iterator<Item = Self> {
        use TypeKind::{Array, Tuple, Vector};
        let holds_parts = matches!(self.kind(), Array { .. } | Tuple(_) | Vector { .. });
        let fields = self.record().map_or(&[][..], Record::fields);
        self.parts().take_while(move |_| holds_parts).chain(fields.iter().map(|field| field.1))
    }

    /// Whether an extent, a length or the dynamic type is needed to know the size.
    pub fn has_dynamic_size(self) -> bool {
        match self.kind() {
            TypeKind::Array { extents, element } => {
                extents.is_empty() || extents.contains(&None) || element.has_dynamic_size()
            }
            TypeKind::Char { len, .. } => len.is_none(),
            TypeKind::Record(record) => !record.len_parameters().is_empty(),
            TypeKind::None => true,
            _ => false,
        }
    }

    /// The member at `index` of a record, tuple, complex number or character string.
    pub fn member(self, index: usize) -> Option<Self> {
        match self.kind() {
            TypeKind::Record(record) => record.fields().get(index).map(|field| field.1),
            TypeKind::Tuple(members) => members.get(index).copied(),
            &TypeKind::Complex(part) => (index < 2).then_some(part),
            &TypeKind::Char { kind, len } => {
                len.is_none_or(|len| (index as u64) < len).then(|| Self::int(8 * u32::from(kind)))
            }
            _ => None,
        }
    }
}
