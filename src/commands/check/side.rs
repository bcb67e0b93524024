//! The caller's or the callee's view of a call, in terms that Fortran and C share.

use std::sync::Arc;

use firabi_abi::{Argument, Location, Return};

use super::data::Data;
use crate::FortranPosition;

#[derive(Default)]
pub(super) struct Source {
    /// The procedures that other sources can call.
    pub definitions: Vec<Side>,
    /// The calls to procedures that this source does not define.
    pub calls: Vec<Side>,
}

/// A call or a definition.
pub(super) struct Side {
    pub name: String,
    pub symbol: String,
    pub is_c: bool,
    pub is_bind_c: bool,
    pub position: Option<FortranPosition>,
    /// The prototype or interface that a call uses.
    pub declared_at: Option<FortranPosition>,
    /// In the order that C would declare them, including hidden arguments.
    pub parameters: Vec<Slot>,
    /// How many parameters come before `...`, if it has that.
    pub named: Option<usize>,
    pub result: Option<Slot>,
}

/// A parameter or the result.
#[derive(Clone)]
pub(super) struct Slot {
    pub purpose: Purpose,
    /// Empty if it has none.
    pub name: String,
    /// Its type and how it is passed, in its own language's terms, for messages.
    pub description: String,
    pub shape: Shape,
    /// False for a length that the callee never reads, and for a result that the caller drops.
    pub is_needed: bool,
    /// Whether a receiver may take only its low bits: a length, or what C has promoted.
    pub may_be_narrowed: bool,
    pub travel: Travel,
    pub callback: Option<Callback>,
}

/// In a call, the procedure that an argument is. In a definition, how the parameter gets called.
#[derive(Clone)]
pub(super) enum Callback {
    Named(String),
    Known(Arc<Side>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// An ordinary argument. In C, every parameter is one.
    Argument,
    Length,
    /// A hidden first argument: the result's address or length.
    ResultStorage,
    Result,
}

#[derive(Clone, Default)]
pub(super) struct Travel {
    pub location: Option<Location>,
    /// Whether a value is passed or returned in memory; `None` if that is not known.
    pub is_in_memory: Option<bool>,
    pub is_extended: bool,
}

impl Travel {
    pub fn of_argument(way: &Argument, location: Option<Location>) -> Self {
        let is_in_memory = matches!(way, Argument::StackCopy { .. } | Argument::CallerCopy { .. });
        let is_extended = matches!(way, Argument::Direct { extension: Some(_) });
        Self { location, is_in_memory: Some(is_in_memory), is_extended }
    }

    pub fn of_result(way: &Return, location: Option<Location>) -> Self {
        let is_in_memory =
            matches!(way, Return::Pointer { .. }) || matches!(location, Some(Location::Behind(_)));
        let is_extended = matches!(way, Return::Direct { extension: Some(_) });
        Self { location, is_in_memory: Some(is_in_memory), is_extended }
    }
}

#[derive(Clone)]
pub(super) enum Shape {
    Value(Data),
    Address(Pointee),
}

#[derive(Clone)]
pub(super) enum Pointee {
    /// `type(*)`, which takes the address of whatever it is given.
    Anything,
    /// `void *`, a `c_ptr`, or a struct that is only declared.
    Opaque,
    Code,
    /// A field is `None` if it is known only at run time.
    Descriptor {
        rank: Option<usize>,
        element: Option<Data>,
    },
    Elements(Data, Extent),
}

/// How many elements lie at an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// A whole scalar variable.
    One,
    /// A scalar that may be part of an array.
    AtLeastOne,
    /// An array, or whatever a C pointer points at.
    Any,
}
