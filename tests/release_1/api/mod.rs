//! Every public item of release 1's library crates, with its signature. The list was generated from
//! release 1's rustdoc JSON, so it leaves out `#[doc(hidden)]` items.
//!
//! Nothing here is run. Each function uses one item as a caller could, so removing the item or
//! changing it incompatibly is a compile error. Fix such an error in the library, never here.
#![allow(dead_code, deprecated, unused_imports, clippy::all)]

#[rustfmt::skip]
mod abi;
#[rustfmt::skip]
mod firabi;
#[rustfmt::skip]
mod ir;
#[rustfmt::skip]
mod passes;

/// A value for a field of a struct literal. The literal fails to compile if the struct gains a field.
fn any<T>() -> T {
    unreachable!()
}
