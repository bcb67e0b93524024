//! Everything that uses LLVM: from lowered FIR to LLVM IR, assembly or an object.

pub(crate) mod backend;
pub(crate) mod device;
pub(crate) mod emit;
pub(crate) mod parts;
pub(crate) mod runtime;
