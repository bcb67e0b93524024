//! Modules, functions and operations, and the means to build them.

pub(crate) mod body;
pub(crate) mod builder;
pub(crate) mod flow;
pub(crate) mod function;
pub(crate) mod module;
pub(crate) mod op;
pub(crate) mod ops;
