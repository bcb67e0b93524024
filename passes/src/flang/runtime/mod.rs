//! The functions of flang's runtime library.

mod properties;
mod table;

use std::sync::LazyLock;

use firabi_ir::{Body, Name, Op, Type, Value, view};
pub use properties::*;
use rustc_hash::FxHashMap;
pub use table::{Entry, Parameter};

/// The sort of type that a parameter or result has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Address,
    Descriptor,
    /// The address of a descriptor.
    Variable,
    Integer,
    Real,
    Complex,
}

impl Class {
    pub(crate) fn admits(self, ty: Type) -> bool {
        match self {
            Self::Address => ty.pointee().is_some(),
            Self::Descriptor => ty.is_box(),
            Self::Variable => ty.pointee().is_some_and(Type::is_box),
            Self::Integer => ty.int_bits().is_some(),
            Self::Real => ty.float_kind().is_some(),
            Self::Complex => ty.complex_part().is_some(),
        }
    }
}

impl Entry {
    pub fn named(symbol: Name) -> Option<Self> {
        static ENTRIES: LazyLock<FxHashMap<Name, Entry>> =
            LazyLock::new(|| Entry::ALL.iter().map(|&it| (Name::new(it.symbol()), it)).collect());
        ENTRIES.get(&symbol).copied()
    }

    /// The input may declare a name in any way, and passes count on the runtime's.
    pub fn has_signature(self, inputs: &[Type], results: &[Type]) -> bool {
        let classes = self.parameters().iter().map(|parameter| parameter.1).chain(self.result());
        (inputs.len(), results.len()) == (self.parameters().len(), self.result().iter().len())
            && classes.zip(inputs.iter().chain(results)).all(|(class, &ty)| class.admits(ty))
    }

    /// What an operation calls, if it passes what the runtime takes.
    pub fn called_by(body: &Body, op: &Op) -> Option<Self> {
        let entry = Self::named(op.try_view::<view::Call>()?.callee?)?;
        entry
            .has_signature(&body.types(op.call_arguments()), &body.types(&op.results))
            .then_some(entry)
    }

    /// Panics if it has no such parameter, which is a bug in the caller.
    #[track_caller]
    pub fn position(self, parameter: Parameter) -> usize {
        let found = self.parameters().iter().position(|it| it.0 == parameter);
        found.unwrap_or_else(|| panic!("`{}` has no parameter `{parameter:?}`", self.symbol()))
    }

    /// What a call of it passes for a parameter.
    #[track_caller]
    pub fn argument(self, call: &Op, parameter: Parameter) -> Value {
        call.call_arguments()[self.position(parameter)]
    }

    #[track_caller]
    pub fn set_argument(self, call: &mut Op, parameter: Parameter, value: Value) {
        let mut arguments = call.call_arguments().to_vec();
        arguments[self.position(parameter)] = value;
        call.set_call_arguments(&arguments);
    }
}
