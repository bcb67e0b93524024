//! The caller's or the callee's view of a call, in terms that Fortran and C share.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use firabi_abi::{
    Argument, Convention, Location, Part, Place, Return, Signature, Target, Type, locate, plan,
};

use super::contracts::{Demands, Given};
use super::data::Data;
use super::linking::Product;
use super::variables::Variable;
use crate::FortranPosition;

/// What one source file or library defines and uses.
#[derive(Default)]
pub(super) struct Source {
    pub product: Product,
    pub has_main: bool,
    /// The procedures that other sources can call.
    pub definitions: Vec<Side>,
    pub calls: Vec<Side>,
    /// The interfaces and prototypes that it offers to callers, who may be outside the project.
    pub declarations: Vec<Side>,
    /// C's prototypes of what Fortran calls. They stand in for definitions that no input has.
    pub prototypes: Vec<Side>,
    pub variables: Vec<Variable>,
    /// The symbols that are defined, by itself or by the system, whether or not it describes them.
    pub symbols: HashSet<String>,
    /// Its path, if it is built code.
    pub library: Option<PathBuf>,
}

impl Source {
    /// The procedures that it calls, declares or passes as arguments.
    pub fn used_symbols(&self) -> impl Iterator<Item = &str> {
        self.calls.iter().chain(&self.declarations).flat_map(Side::symbols)
    }
}

/// A call, a declaration or a definition.
#[derive(Default)]
pub(super) struct Side {
    pub name: String,
    pub symbol: String,
    pub is_c: bool,
    pub is_bind_c: bool,
    pub is_declaration: bool,
    /// Whether it comes from debug information that may leave out parameters.
    pub is_partial: bool,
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
    pub given: Given,
    pub demands: Demands,
}

impl Slot {
    pub fn new(purpose: Purpose, description: String, shape: Shape) -> Self {
        Self {
            purpose,
            name: String::new(),
            description,
            shape,
            is_needed: true,
            may_be_narrowed: false,
            travel: Travel::default(),
            callback: None,
            given: Given::default(),
            demands: Demands::default(),
        }
    }
}

impl Side {
    /// Its own, and those of the procedures that it passes.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        let callbacks = self.parameters.iter().filter_map(|slot| match &slot.callback {
            Some(Callback::Named(symbol)) => Some(&**symbol),
            _ => None,
        });
        callbacks.chain([&*self.symbol])
    }

    /// Records how each value is passed under C's convention. `signature` may stop before the first
    /// parameter whose type is not certain.
    pub fn add_travel(&mut self, signature: &Signature, target: &Target) {
        let Ok(plan) = plan(target, Convention::C, signature) else { return };
        let locations = locate(target, signature, &plan);
        for (at, (slot, way)) in self.parameters.iter_mut().zip(&plan.arguments).enumerate() {
            slot.travel =
                Travel::of_argument(way, locations.as_ref().map(|all| all.arguments[at].clone()));
            slot.travel.is_narrow_unsigned =
                matches!(signature.arguments[at], Type::Int { bits: 8 | 16, signed: false });
        }
        if let Some(result) = &mut self.result {
            result.travel = Travel::of_result(&plan.result, locations.map(|all| all.result));
        }
    }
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
    /// Whether it is an `unsigned char` or `unsigned short`.
    pub is_narrow_unsigned: bool,
}

impl Travel {
    pub fn is_in_one_register(&self) -> bool {
        let Some(Location::Parts(parts)) = &self.location else { return false };
        matches!(parts[..], [Part { place: Place::Register(_), .. }])
    }

    pub fn of_argument(way: &Argument, location: Option<Location>) -> Self {
        let is_in_memory = matches!(way, Argument::StackCopy { .. } | Argument::CallerCopy { .. });
        let is_extended = matches!(way, Argument::Direct { extension: Some(_) });
        Self { location, is_in_memory: Some(is_in_memory), is_extended, ..Self::default() }
    }

    pub fn of_result(way: &Return, location: Option<Location>) -> Self {
        let is_in_memory =
            matches!(way, Return::Pointer { .. }) || matches!(location, Some(Location::Behind(_)));
        let is_extended = matches!(way, Return::Direct { extension: Some(_) });
        Self { location, is_in_memory: Some(is_in_memory), is_extended, ..Self::default() }
    }
}

#[derive(Clone)]
pub(super) enum Shape {
    Value(Data),
    Address(Pointee),
    /// A value or its address, which debug information does not always tell apart. Without data it
    /// may be anything.
    Uncertain(Option<Data>),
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
