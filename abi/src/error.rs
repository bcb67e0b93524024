//! The errors from parsing a target, or from computing a layout or a plan.

use crate::{FloatKind, Type};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error, worded for users. It has no source position: the caller adds that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("unknown target `{triple}`: {reason}")]
    UnknownTarget { triple: String, reason: String },

    #[error("{option} `{value}` cannot be used for {target}: {reason}")]
    BadOption { target: String, option: &'static str, value: String, reason: String },

    #[error("{target} has no {kind} type; its floating-point types are {available}")]
    MissingFloat { target: String, kind: FloatKind, available: String },

    #[error("{0} is not a valid type")]
    InvalidType(String),

    #[error("invalid data layout entry: {0}")]
    InvalidLayoutEntry(String),

    #[error("type is too large: an object on this target has at most {limit} bytes")]
    TooLarge { limit: u64 },

    #[error("type is nested more than {limit} levels deep")]
    TooDeep { limit: u32 },

    #[error("{what} cannot be passed or returned by value on {target}")]
    NotPassable { target: String, what: String },

    #[error("a kernel cannot be variadic")]
    Variadic,

    #[error("{0} cannot follow `...`, where C passes it as {promoted}", promoted = .0.promoted())]
    Unpromoted(Type),

    #[error("{target} has no kernels; they exist on nvptx64 and amdgcn")]
    NoKernels { target: String },

    #[error("a kernel cannot return a value")]
    KernelResult,
}
