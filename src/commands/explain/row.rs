//! One argument or result, as both the table and the JSON describe it.

use firabi_abi::{Argument, Extension, Location, Place, Return};
use firabi_ir::{Type, TypeKind};
use firabi_passes::Layouts;

use super::Explained;
use crate::commands::interop::procedure::{Form, Role, Value};
use crate::commands::interop::spelling;

#[derive(Clone)]
pub(super) struct Row {
    pub role: Role,
    /// The dummy argument's name, if it is known.
    pub name: Option<String>,
    pub declaration: String,
    /// `None` in C.
    pub fir_type: Option<Type>,
    /// The size of the data, not of its address. If it has a descriptor, the size of that.
    pub size: Option<u64>,
    pub align: Option<u64>,
    pub travels: Travels,
    pub extension: Option<Extension>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Travels {
    Nothing,
    Value,
    StackCopy,
    CopyAddress,
    Constant,
    Reference,
    Descriptor,
    Procedure,
    Memory,
    /// Only in C.
    Unknown,
}

impl Travels {
    /// Its name in JSON, and its words in the table.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Nothing => ("nothing", "not at all"),
            Self::Value => ("value", "by value"),
            Self::StackCopy => ("stack_copy", "copy on the stack"),
            Self::CopyAddress => ("copy_address", "address of a copy"),
            Self::Constant => ("constant", "in constant memory"),
            Self::Reference => ("reference", "by address"),
            Self::Descriptor => ("descriptor", "address of a descriptor"),
            Self::Procedure => ("procedure", "address of its code"),
            Self::Memory => ("memory", "through a hidden address"),
            Self::Unknown => ("unknown", "not known"),
        }
    }
}

impl Row {
    /// `travels` holds if the value is passed directly.
    pub fn new(role: Role, declaration: String, travels: Travels) -> Self {
        Self {
            role,
            name: None,
            declaration,
            fir_type: None,
            size: None,
            align: None,
            travels,
            extension: None,
            location: None,
        }
    }

    /// Applies the plan for an argument.
    pub fn pass(&mut self, way: &Argument, location: Option<&Location>) {
        self.location = location.cloned();
        (self.travels, self.extension) = match (way, location) {
            (Argument::Ignored, _) => (Travels::Nothing, None),
            (Argument::Constant { .. }, _) => (Travels::Constant, None),
            (Argument::CallerCopy { .. }, _) | (_, Some(Location::Behind(_))) => {
                (Travels::CopyAddress, None)
            }
            (Argument::StackCopy { .. }, Some(Location::Parts(parts)))
                if parts.iter().any(|part| matches!(part.place, Place::Register(_))) =>
            {
                (Travels::Value, None)
            }
            (Argument::StackCopy { .. }, _) => (Travels::StackCopy, None),
            (Argument::Pieces { .. }, _) => (Travels::Value, None),
            (Argument::Direct { extension }, _) => (self.travels, *extension),
        };
    }

    /// Applies the plan for the result.
    pub fn give_back(&mut self, way: &Return, location: Option<&Location>) {
        self.location = location.cloned();
        (self.travels, self.extension) = match (way, location) {
            (Return::Ignored, _) => (Travels::Nothing, None),
            (Return::Pointer { .. }, _) | (_, Some(Location::Behind(_))) => (Travels::Memory, None),
            (Return::Pieces { .. }, _) => (Travels::Value, None),
            (Return::Direct { extension }, _) => (self.travels, *extension),
        };
    }
}

/// The arguments in the order of C's parameters, and then the result.
pub(super) fn rows(explained: &Explained) -> Vec<Row> {
    let Explained { procedure, layouts, .. } = explained;
    let arguments = procedure.arguments.iter().map(|value| {
        let mut row = row(value, layouts);
        row.pass(&value.passed.way, value.passed.location.as_ref());
        row
    });
    let result = procedure.result.iter().map(|value| {
        let mut row = row(value, layouts);
        row.give_back(&value.passed.way, value.passed.location.as_ref());
        row
    });
    arguments.chain(result).collect()
}

fn directly<W>(value: &Value<W>) -> Travels {
    match value.form {
        Form::Value | Form::CPointer => Travels::Value,
        Form::Reference if value.dummy.is_value => Travels::CopyAddress,
        Form::Reference => Travels::Reference,
        Form::Descriptor => Travels::Descriptor,
        Form::Procedure => Travels::Procedure,
    }
}

fn row<W>(value: &Value<W>, layouts: &Layouts) -> Row {
    let data = match *value.ty.kind() {
        TypeKind::BoxChar { kind } => Type::new(TypeKind::Char { kind, len: None }),
        _ => value.ty.pointee().unwrap_or(value.ty),
    };
    let (size, align) = match value.form {
        Form::Reference | Form::Descriptor => {
            let is_assumed_rank = data.is_box() && data.rank().is_none();
            let unit = match *data.element().kind() {
                TypeKind::Char { kind, .. } => Type::int(8 * u32::from(kind)),
                _ => data.element(),
            };
            let size = layouts.of(data).ok().filter(|_| !is_assumed_rank).map(|it| it.size);
            (size, layouts.of(unit).ok().map(|it| it.align))
        }
        _ => {
            let layout = layouts.target().data_layout().layout(&value.passed.ty).ok();
            layout.map(|it| (it.size, it.align)).unzip()
        }
    };
    Row {
        name: Some(value.dummy.name.clone()).filter(|name| !name.is_empty()),
        fir_type: Some(value.ty),
        size,
        align,
        ..Row::new(value.role, spelling::of_value(value), directly(value))
    }
}
