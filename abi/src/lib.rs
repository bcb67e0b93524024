//! Data layout and C calling conventions for many targets, without LLVM.
//!
//! A [`Target`] says how types are laid out, and [`plan`] says how the arguments and the result
//! of a [`Signature`] are passed, in terms of LLVM parameters. [`locate`] finds their registers and
//! stack offsets.
//!
//! ```
//! use firabi_abi::{Argument, Convention, PieceType, Signature, Target, Type, plan};
//!
//! let target: Target = "x86_64-linux-gnu".parse()?;
//! let pair = Type::record([Type::signed(32), Type::F64]);
//! assert_eq!(target.data_layout().layout(&pair)?.size, 16);
//!
//! let plan = plan(&target, Convention::C, &Signature::new([pair], None))?;
//! let Argument::Pieces { pieces } = &plan.arguments[0] else { panic!() };
//! assert_eq!(pieces[0].ty, PieceType::Int(32));
//! assert_eq!(pieces[1].offset, Some(8));
//! # Ok::<(), firabi_abi::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod conventions;
mod error;
mod layout;
mod locations;
mod plan;
mod target;
mod types;

pub use conventions::plan;
pub use error::{Error, Result};
pub use layout::{DataLayout, DescriptorField, DescriptorLayout, Endianness, Layout, RecordLayout};
pub use locations::{Location, Locations, Part, Place, locate, static_chain};
pub use plan::{
    Argument, Attributes, Convention, Extension, Piece, PieceType, Plan, Return, Signature,
};
pub use target::{
    AddressSpaces, Arch, FloatAbi, KNOWN_TARGETS, KnownTarget, ObjectFormat, Os, Target,
    TargetOptions, Verification,
};
pub use types::{FloatKind, Member, MemberKind, Record, RecordOptions, Type};
