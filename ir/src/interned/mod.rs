//! Names, types, attributes and locations: small handles into tables that the whole process shares.

pub(crate) mod attr;
pub mod dialect;
pub(crate) mod float;
mod interner;
pub mod key;
pub(crate) mod location;
pub(crate) mod names;
pub mod openmp;
pub(crate) mod parameters;
pub(crate) mod typed;
pub(crate) mod types;
