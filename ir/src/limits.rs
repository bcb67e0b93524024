//! The limits on input. `docs/robustness.md` states them.

/// How deeply regions, types and attributes may nest in text. A chain of `else if` nests once a link.
pub const TEXT_DEPTH: u32 = 10_000;

/// How many types, attributes and locations one alias may stand for.
pub const ALIAS_PARTS: u64 = 100_000;

/// How deeply a type may hold other types in its own storage.
pub const TYPE_DEPTH: u32 = 250;

/// How many components a type may have at all its levels together. An array's element counts once.
pub const TYPE_PARTS: u64 = 1 << 20;

/// Fortran's highest rank, which a descriptor of assumed rank must have room for.
pub const RANK: usize = 15;

pub const VECTOR_LANES: u64 = 1024;

/// The arguments and results of one function together. LLVM counts some of them in 16 bits.
pub const ARGUMENTS: usize = 16_384;

/// Of a global or a stack slot. An object file may be padded by as much.
pub const ALIGNMENT: i128 = 2 << 20;
