//! The input and output types of [`plan`](crate::plan()).

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::types::write_list;
use crate::{FloatKind, Type};

/// Which set of a target's rules applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Convention {
    /// An ordinary function. Fortran procedures use this convention too, with or without `BIND(C)`,
    /// and so do device functions on a GPU.
    C,
    /// A GPU entry point. Its LLVM calling convention is
    /// [`Target::kernel_calling_convention`](crate::Target::kernel_calling_convention).
    Kernel,
}

/// The types of a function's arguments and result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Signature {
    /// Every argument, hidden ones included, since they use up registers. Leave out LLVM's `nest`
    /// argument, which has a register of its own.
    pub arguments: Vec<Type>,
    /// `None` for `void`.
    pub result: Option<Type>,
    /// Whether the function's prototype ends with `...`.
    pub variadic: bool,
    /// In a call of a variadic function, how many of the last `arguments` stand for the `...`.
    /// Their types must be [promoted](Type::promoted).
    pub unnamed: usize,
}

impl Signature {
    /// A signature that is not variadic.
    pub fn new(arguments: impl IntoIterator<Item = Type>, result: Option<Type>) -> Self {
        Self { arguments: arguments.into_iter().collect(), result, variadic: false, unnamed: 0 }
    }

    /// One call of a variadic function, or with no `unnamed` arguments its prototype.
    ///
    /// ```
    /// use firabi_abi::{Convention, Signature, Type, plan};
    ///
    /// let printf = Signature::variadic([Type::POINTER], [Type::F32.promoted()], None);
    /// assert_eq!(printf.to_string(), "void(ptr, ..., f64)");
    /// assert_eq!(plan(&"riscv64".parse()?, Convention::C, &printf)?.named, Some(1));
    /// # Ok::<(), firabi_abi::Error>(())
    /// ```
    pub fn variadic(
        named: impl IntoIterator<Item = Type>,
        unnamed: impl IntoIterator<Item = Type>,
        result: Option<Type>,
    ) -> Self {
        let mut arguments: Vec<_> = named.into_iter().collect();
        let named = arguments.len();
        arguments.extend(unnamed);
        Self { unnamed: arguments.len() - named, arguments, result, variadic: true }
    }

    /// How many arguments come before the `...`, which is all of them if there is none.
    pub fn named(&self) -> usize {
        self.arguments.len().saturating_sub(if self.variadic { self.unnamed } else { 0 })
    }
}

/// Writes `result(argument, argument)` or `result(named, ..., unnamed)`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.result {
            Some(result) => write!(f, "{result}(")?,
            None => f.write_str("void(")?,
        }
        let mut items: Vec<&dyn fmt::Display> = self.arguments.iter().map(|ty| ty as _).collect();
        if self.variadic {
            items.insert(self.named(), &"...");
        }
        write_list(f, items)?;
        f.write_str(")")
    }
}

/// How a signature becomes an LLVM function type with attributes.
///
/// The LLVM parameters are the pointer of a [`Return::Pointer`], if there is one, followed by the
/// parameters of each argument in order. Every attribute goes on both the function and each call of
/// it. A plan can be applied without knowing the target.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// How the result is returned.
    pub result: Return,
    /// How each argument of the signature is passed.
    pub arguments: Vec<Argument>,
    /// For a variadic function, how many `arguments` are named. The LLVM function type has only
    /// their parameters, followed by `...`, and a call adds those of the other arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named: Option<usize>,
}

/// How an argument is passed. Alignments are in bytes.
///
/// `T` is an LLVM type of the argument's size. It must not be an array, for which LLVM's PowerPC
/// back end ignores `align`: wrap bytes in a struct, `{ [N x i8] }`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Argument {
    /// No parameter. The value has no bytes.
    Ignored,
    /// One parameter of the value's own type, which is a scalar or a vector and never a complex
    /// number, array or record. [`Type::Bool`] is `i1`.
    Direct {
        /// The parameter's attribute.
        extension: Option<Extension>,
    },
    /// One parameter for each piece.
    Pieces {
        /// At least one.
        pieces: Vec<Piece>,
    },
    /// A copy on the stack: `ptr byval(T) align N`.
    ///
    /// The caller passes the address of the value, which must be aligned to `align` even where the
    /// type asks for less, and LLVM makes the copy. The callee owns the copy and may write it.
    /// `align` can also be less than the type's; the callee must then move the value to aligned
    /// memory before treating it as a `T`.
    StackCopy {
        /// The `align` attribute.
        align: u64,
    },
    /// A plain `ptr`, with no attribute, to a copy that the caller makes afresh for each call. The
    /// callee may overwrite it.
    CallerCopy {
        /// What the copy must be aligned to.
        align: u64,
    },
    /// `ptr addrspace(S) byref(T) align N`: memory that the callee must not write, so it takes a
    /// copy of its own first.
    ///
    /// For a kernel this is constant kernel-argument memory, and a launch supplies the value's
    /// bytes, not an address. For any other function the caller passes the address of a copy on its
    /// stack, which is in `address_space`.
    Constant {
        /// The `align` attribute.
        align: u64,
        /// The pointer's address space.
        address_space: u32,
    },
}

impl Argument {
    pub(crate) fn one(piece: Piece) -> Self {
        Self::Pieces { pieces: vec![piece] }
    }
}

/// How the result is returned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Return {
    /// The function returns `void`: there is no result, or it has no bytes.
    Ignored,
    /// Returned in its own type, which is a scalar or a vector and never a complex number, array
    /// or record. [`Type::Bool`] is `i1`.
    Direct {
        /// The return value's attribute.
        extension: Option<Extension>,
    },
    /// One piece is returned as itself, and several as one literal, unpacked struct of their types.
    ///
    /// That struct is only a list of values. Its layout may differ from the result's, so copy each
    /// piece to or from its own offset. All pieces have the same attributes, which are written
    /// once, on the return value.
    Pieces {
        /// At least one.
        pieces: Vec<Piece>,
    },
    /// The function returns `void`, and its first parameter is `ptr addrspace(S) sret(T) align N`.
    /// The caller supplies memory that the callee can reach in no other way.
    Pointer {
        /// The `align` attribute, in bytes.
        align: u64,
        /// The pointer's address space, which is the stack's.
        address_space: u32,
    },
}

impl Return {
    pub(crate) fn one(piece: Piece) -> Self {
        Self::Pieces { pieces: vec![piece] }
    }
}

/// Some bytes of a value, which are passed as one LLVM value.
///
/// The sender copies the `size` bytes at `offset` in the value's memory image to the start of a
/// temporary of type `ty`, and loads that. The receiver stores the LLVM value to such a temporary
/// and copies its first `size` bytes to `offset`. Bytes that no piece covers are padding.
///
/// `offset + size` never exceeds the value's size, but `ty` may be wider than `size`; the rest of
/// the temporary is then unspecified, and touching the value's memory with a `ty` would run off
/// its end or over a neighbour. If [`Piece::is_exact`], the temporary is not needed, but the access
/// is aligned only as far as the value's alignment and `offset` allow.
///
/// So the bytes are always left-justified: on a big-endian target, three bytes in an `i64` are its
/// high bits. Where an ABI right-justifies them, the piece is an integer of just their width, `i24`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    /// The LLVM type.
    #[serde(rename = "type")]
    pub ty: PieceType,
    /// In bytes. `None` marks padding, which only uses up a register: send anything.
    pub offset: Option<u64>,
    /// How many bytes of the value it carries.
    pub size: u64,
    /// The LLVM attributes.
    pub attributes: Attributes,
}

impl Piece {
    /// Whether a load or store of `ty` is known to access exactly `size` bytes. It is always false
    /// for a struct.
    pub fn is_exact(&self) -> bool {
        self.ty.store_size(self.size) == Some(self.size)
    }
}

/// An LLVM type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceType {
    /// `iN`, where `N` is any multiple of 8, or `i1` for a bool, whose byte holds 0 or 1.
    Int(u32),
    /// A floating-point type.
    Float(FloatKind),
    /// `ptr addrspace(N)`.
    Pointer(u32),
    /// `<N x T>`.
    Vector(Box<PieceType>, u32),
    /// `[N x T]`.
    Array(Box<PieceType>, u64),
    /// `{ T, ... }` or `<{ T, ... }>`, laid out by LLVM. Only GPUs use it.
    Struct {
        /// The members.
        fields: Vec<PieceType>,
        /// Whether it is `<{ ... }>`.
        packed: bool,
    },
}

impl PieceType {
    /// How many bytes a store writes, if the type determines that. A pointer piece is never
    /// truncated, so its size is `piece_size`.
    fn store_size(&self, piece_size: u64) -> Option<u64> {
        let repeated = |element: &Self, len: u64| match element {
            Self::Pointer(_) => None,
            _ => element.store_size(piece_size)?.checked_mul(len),
        };
        match self {
            Self::Int(bits) => Some(u64::from(bits.div_ceil(8))),
            Self::Float(kind) => Some(kind.bytes()),
            Self::Pointer(_) => Some(piece_size),
            Self::Vector(element, len) => repeated(element, u64::from(*len)),
            Self::Array(element, len) => repeated(element, *len),
            Self::Struct { .. } => None,
        }
    }
}

/// Writes LLVM's syntax.
impl fmt::Display for PieceType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(kind) => f.write_str(match kind {
                FloatKind::Half => "half",
                FloatKind::BFloat => "bfloat",
                FloatKind::Single => "float",
                FloatKind::Double => "double",
                FloatKind::X87 => "x86_fp80",
                FloatKind::Quad => "fp128",
                FloatKind::DoubleDouble => "ppc_fp128",
            }),
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector(element, len) => write!(f, "<{len} x {element}>"),
            Self::Array(element, len) => write!(f, "[{len} x {element}]"),
            Self::Struct { fields, packed } => {
                f.write_str(if *packed { "<{ " } else { "{ " })?;
                write_list(f, fields)?;
                f.write_str(if *packed { " }>" } else { " }" })
            }
        }
    }
}

/// The LLVM attributes of a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Attributes {
    /// `zeroext`, `signext` or `noext`.
    pub extension: Option<Extension>,
    /// `inreg`.
    pub inreg: bool,
    /// `alignstack(N)`, in bytes.
    pub stack_align: Option<u64>,
}

/// What the upper bits of a register hold when it carries a narrow integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extension {
    /// `zeroext`.
    Zero,
    /// `signext`.
    Sign,
    /// `noext`: the upper bits are unspecified. LLVM's s390x back end requires this to be explicit.
    Unspecified,
}

impl Extension {
    /// The name of the LLVM attribute.
    pub fn llvm_name(self) -> &'static str {
        match self {
            Self::Zero => "zeroext",
            Self::Sign => "signext",
            Self::Unspecified => "noext",
        }
    }
}
