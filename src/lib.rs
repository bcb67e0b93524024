//! The back half of a Fortran compiler: from the FIR that flang prints to native code.
//!
//! [`compile`] compiles FIR text in one call:
//!
//! ```
//! use firabi::{Emit, Options};
//!
//! let fir = b"func.func @answer() -> i32 {
//!   %0 = arith.constant 42 : i32
//!   return %0 : i32
//! }";
//! let mut options = Options::default();
//! options.emit = Emit::LlvmIr;
//! let llvm_ir = String::from_utf8(firabi::compile(fir, &options)?)?;
//! assert!(llvm_ir.contains("ret i32 42"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A front end can work in steps. It builds a module with [`ir`] or reads one with [`parse`], may
//! run a [`Pipeline`] on it, and passes it to [`emit`]:
//!
//! ```
//! use firabi::ir::{Function, Item, Module, OpKind, Type};
//!
//! let square = Function::define("square".into(), vec![Type::F64], vec![Type::F64], |b, x| {
//!     let product = b.binary(OpKind::MulF, x[0], x[0]);
//!     b.ret(&[product]);
//!     Ok::<(), firabi::Error>(())
//! })?;
//! let mut module = Module::default();
//! module.items.push(Item::Function(square));
//!
//! let mut options = firabi::Options::default();
//! options.emit = firabi::Emit::LlvmIr;
//! let llvm_ir = String::from_utf8(firabi::emit(module, &options)?)?;
//! assert!(llvm_ir.contains("fmul double"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `examples/toy` is a complete front end for a small language. [`abi`] says how values are laid
//! out and passed; it is the crate `firabi-abi`, which needs no LLVM.
//!
//! The default feature `commands` builds the programs `firabi` and `firabi-fc`. A crate that needs
//! only the library can turn it off, which drops the dependencies on clap, libclang and mimalloc.
#![warn(missing_docs)]
// Some options and helpers are used only by the commands. The default build still reports dead
// code.
#![cfg_attr(not(feature = "commands"), allow(dead_code, unused_imports))]

mod address_space;
#[cfg(feature = "commands")]
#[doc(hidden)]
pub mod commands;
mod compile;
mod error;
#[cfg(feature = "commands")]
mod flang;
mod instrumentation;
mod library;
mod llvm;
mod options;
#[cfg(feature = "commands")]
mod process;
mod threads;
mod timings;

pub use compile::compile;
pub use error::{Error, FortranPosition, InputError};
pub use firabi_abi as abi;
pub use firabi_ir as ir;
pub use firabi_passes::{Inlining, Remark, Remarks, VariadicFunctions, Warnings, pass_names};
pub use library::{Pipeline, emit, parse};
pub use options::{Emit, OptLevel, Options};

#[doc(hidden)]
pub mod for_c_api;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
