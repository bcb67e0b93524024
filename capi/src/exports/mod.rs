//! The exported functions, in the same order as in the header. Their doc comments become the
//! header's comments.

pub mod error;

pub mod buffer;
pub mod context;
pub mod module;
pub mod operation;

pub mod function;

pub mod attributes;
