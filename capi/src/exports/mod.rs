//! The exported functions, in the header's order. Their documentation is the header's.

pub mod error;

pub mod buffer;
pub mod context;
pub mod module;
pub mod operation;

pub mod function;

pub mod attributes;
