//! The back half of a Fortran compiler: from the FIR that flang prints to native code.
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

mod backend;
mod cli;
mod command;
mod compile;
mod driver;
mod emit;
mod error;
mod gpu;
mod options;
mod timings;

pub use compile::compile;
pub use error::{Error, FortranPosition, InputError};
pub use firabi_passes::{Inlining, Remark, Remarks};
pub use options::{Emit, OptLevel, Options};

/// The entry points of this package's binaries. Not part of the library's interface.
#[doc(hidden)]
pub mod commands {
    pub use crate::cli::main as firabi;
    pub use crate::driver::main as firabi_fc;
}
