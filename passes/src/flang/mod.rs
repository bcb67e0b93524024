//! What firabi knows about flang: its names, its runtime's functions and its descriptions of types.

pub mod descriptors;
pub mod names;
pub mod runtime;
pub mod type_descriptions;
