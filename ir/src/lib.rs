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
mod attr;
mod body;
mod builder;
mod flow;
mod function;
mod intern;
mod limits;
mod location;
mod module;
mod op;
mod ops;
mod syntax;
mod types;
mod verify;

pub use activity::Activity;
pub use attr::{Attr, AttrKind, Attrs, Dense};
pub use body::{Block, Body, Definition, OpId, Region, Value};
pub use builder::{Builder, Rewrite};
pub use flow::Flow;
pub use function::{Attributions, Function, FunctionKind, Visibility};
pub use intern::Name;
pub use location::{Diagnostic, Location, Origin, OriginKind, Result, SourcePosition};
pub use module::{Global, Item, Module, SymbolOp};
pub use op::{ABI_ATTRIBUTES, Op, PathStep, Successor};
pub use ops::{Effects, FloatPredicate, IntPredicate, OpKind};
pub use syntax::{Records, StreamParser, parse, parse_type, print, print_item};
pub use types::{FloatKind, PointerKind, Record, Signedness, Type, TypeKind};
pub use verify::verify;

#[doc(hidden)]
pub const MAX_RANK: usize = limits::RANK;

/// Runs one step of a recursion over regions or types, growing the stack when it runs low.
#[doc(hidden)]
pub fn recurse<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
