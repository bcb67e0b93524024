//! The C-like types that layouts and plans are computed for.

mod record;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use record::Declarator;
pub use record::{Member, MemberKind, Record, RecordOptions};

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FloatKind {
    /// IEEE binary16: `real(2)`, LLVM's `half`.
    Half,
    /// bfloat16: `real(3)`, LLVM's `bfloat`.
    BFloat,
    /// IEEE binary32: `real(4)`, LLVM's `float`.
    Single,
    /// IEEE binary64: `real(8)`, LLVM's `double`.
    Double,
    /// The 80-bit x87 format: `real(10)`, LLVM's `x86_fp80`.
    X87,
    /// IEEE binary128: `real(16)`, LLVM's `fp128`.
    Quad,
    /// PowerPC's pair of doubles: LLVM's `ppc_fp128`.
    DoubleDouble,
}

impl FloatKind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Half,
        Self::BFloat,
        Self::Single,
        Self::Double,
        Self::X87,
        Self::Quad,
        Self::DoubleDouble,
    ];

    /// The bytes that hold the value, without the padding that alignment adds.
    pub fn bytes(self) -> u64 {
        match self {
            Self::Half | Self::BFloat => 2,
            Self::Single => 4,
            Self::Double => 8,
            Self::X87 => 10,
            Self::Quad | Self::DoubleDouble => 16,
        }
    }
}

impl fmt::Display for FloatKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Half => "f16",
            Self::BFloat => "bf16",
            Self::Single => "f32",
            Self::Double => "f64",
            Self::X87 => "f80",
            Self::Quad => "f128",
            Self::DoubleDouble => "ppc_f128",
        })
    }
}

/// A type as C would declare it. Cloning and hashing do not look inside records.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `_Bool`: one byte in memory, holding 0 or 1, and LLVM's `i1` when it is passed directly.
    Bool,
    /// An integer.
    Int {
        /// 8, 16, 32, 64 or 128.
        bits: u32,
        /// Decides how a narrow value is extended.
        signed: bool,
    },
    /// A real number.
    Float(FloatKind),
    /// `_Complex`: the real part, then the imaginary part.
    Complex(FloatKind),
    /// A pointer to data or code.
    Pointer {
        /// LLVM's number for the address space; 0 except on GPUs.
        address_space: u32,
    },
    /// An array. As an argument or result, it is passed like a record whose only field is the
    /// array.
    Array {
        /// The type of each element.
        element: Arc<Type>,
        /// The number of elements.
        len: u64,
    },
    /// A `struct` or a `union`.
    Record(Arc<Record>),
    /// A SIMD vector.
    Vector {
        /// An integer or a real.
        element: Arc<Type>,
        /// The number of lanes.
        len: u32,
    },
}

impl Type {
    /// `float`.
    pub const F32: Self = Self::Float(FloatKind::Single);
    /// `double`.
    pub const F64: Self = Self::Float(FloatKind::Double);
    /// `void *`.
    pub const POINTER: Self = Self::Pointer { address_space: 0 };

    /// A signed integer.
    pub const fn signed(bits: u32) -> Self {
        Self::Int { bits, signed: true }
    }

    /// An unsigned integer.
    pub const fn unsigned(bits: u32) -> Self {
        Self::Int { bits, signed: false }
    }

    /// An array of `len` elements.
    pub fn array(element: Type, len: u64) -> Self {
        Self::Array { element: Arc::new(element), len }
    }

    /// A vector of `len` lanes.
    pub fn vector(element: Type, len: u32) -> Self {
        Self::Vector { element: Arc::new(element), len }
    }

    /// A record whose fields are aligned as usual.
    pub fn record(fields: impl IntoIterator<Item = Type>) -> Self {
        Self::record_with(fields.into_iter().map(Member::new), RecordOptions::default())
    }

    /// A record with no padding and an alignment of one.
    pub fn packed_record(fields: impl IntoIterator<Item = Type>) -> Self {
        let options = RecordOptions { packed: true, ..RecordOptions::default() };
        Self::record_with(fields.into_iter().map(Member::new), options)
    }

    /// A union whose members are aligned as usual.
    pub fn union(fields: impl IntoIterator<Item = Type>) -> Self {
        let options = RecordOptions { union: true, ..RecordOptions::default() };
        Self::record_with(fields.into_iter().map(Member::new), options)
    }

    /// Any struct or union. One that C could not declare has no layout and no plan.
    ///
    /// ```
    /// use firabi_abi::{Member, RecordOptions, Target, Type};
    ///
    /// // struct __attribute__((aligned(16))) { char tag; unsigned low : 3, high : 30; }
    /// let mut options = RecordOptions::default();
    /// options.align = Some(16);
    /// let bits = |width| Member::bit_field(Type::unsigned(32), width);
    /// let ty = Type::record_with([Member::new(Type::signed(8)), bits(3), bits(30)], options);
    ///
    /// let Type::Record(record) = &ty else { panic!() };
    /// let laid = "x86_64-linux-gnu".parse::<Target>()?.data_layout().record_layout(record)?;
    /// assert_eq!((laid.layout.size, laid.bit_offsets), (16, vec![0, 8, 32]));
    /// # Ok::<(), firabi_abi::Error>(())
    /// ```
    pub fn record_with(members: impl IntoIterator<Item = Member>, options: RecordOptions) -> Self {
        Self::Record(Arc::new(Record::new(members.into_iter(), options)))
    }

    /// The type after C's default argument promotions, which apply to every argument after `...`:
    /// `int` for a narrower integer or a bool, and `double` for a `float`.
    #[must_use]
    pub fn promoted(&self) -> Self {
        match self {
            Self::Bool | Self::Int { bits: ..32, .. } => Self::signed(32),
            Self::Float(FloatKind::Single) => Self::F64,
            _ => self.clone(),
        }
    }

    /// How many arrays, vectors and records enclose the innermost scalar.
    pub(crate) fn depth(&self) -> u32 {
        let (mut ty, mut depth) = (self, 0u32);
        while let Self::Array { element, .. } | Self::Vector { element, .. } = ty {
            (ty, depth) = (element, depth.saturating_add(1));
        }
        match ty {
            Self::Record(record) => depth.saturating_add(record.depth),
            _ => depth,
        }
    }
}

/// Writes `i32`, `u8`, `f64`, `complex<f32>`, `ptr`, `f32[3]`, `vector<4 x f32>` or a [`Record`].
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int { bits, signed } => write!(f, "{}{bits}", if *signed { 'i' } else { 'u' }),
            Self::Float(kind) => kind.fmt(f),
            Self::Complex(kind) => write!(f, "complex<{kind}>"),
            Self::Pointer { address_space: 0 } => f.write_str("ptr"),
            Self::Pointer { address_space } => write!(f, "ptr<{address_space}>"),
            Self::Array { element, len } => write!(f, "{element}[{len}]"),
            Self::Vector { element, len } => write!(f, "vector<{len} x {element}>"),
            Self::Record(record) => record.fmt(f),
        }
    }
}

pub(crate) fn write_list(
    f: &mut fmt::Formatter<'_>,
    items: impl IntoIterator<Item = impl fmt::Display>,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    Ok(())
}
