//! FIR in memory: types, operations, parser, printer and verifier.
//!
//! A [`Module`] is a list of [`Item`]s. Each item owns a [`Body`], the dense tables of its
//! operations, values, blocks and regions, so items can be changed on different threads.
//! [`Type`], [`Attr`] and [`Name`] are handles into tables that the whole process shares.
//!
//! ```
//! let mut module = firabi_ir::parse(b"func.func private @f(i32) -> f32")?;
//! module.functions_mut().for_each(|f| f.insert_argument(0, firabi_ir::Type::I8, Default::default()));
//! firabi_ir::verify(&module)?;
//! assert!(firabi_ir::print(&module).contains("@f(i8, i32) -> f32"));
//! # Ok::<(), firabi_ir::Diagnostic>(())
//! ```
#![warn(missing_docs)]

mod activity;
mod code;
mod interned;
mod limits;
mod syntax;
mod verify;

pub use activity::Activity;
pub use code::body::{Block, Body, Definition, OpId, Region, Value};
pub use code::builder::{Builder, Rewrite};
pub use code::flow::Flow;
pub use code::function::{Attributions, Function, FunctionKind, Visibility};
pub use code::module::{Global, Item, Module, SymbolOp};
pub use code::op::{Op, PathStep, Successor};
#[doc(hidden)]
pub use code::ops::{Clause, view};
pub use code::ops::{Effects, FloatPredicate, IntPredicate, OpKind};
pub use interned::attr::{Attr, AttrKind, Attrs, Dense};
pub use interned::location::{
    Diagnostic, Location, Origin, OriginKind, Result, Severity, SourcePosition,
};
pub use interned::names::Name;
pub use interned::types::{FloatKind, PointerKind, Record, Signedness, Type, TypeKind};
#[doc(hidden)]
pub use interned::{dialect, key, openmp};
pub use syntax::{Records, StreamParser, parse, parse_type, print, print_item};
pub use verify::{verify, verify_all};

#[doc(hidden)]
pub const MAX_RANK: usize = limits::RANK;

/// Runs one step of a recursion over regions or types, growing the stack when it runs low.
#[doc(hidden)]
pub fn recurse<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
