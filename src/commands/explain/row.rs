//! One argument or result, as both the table and the JSON describe it.

use firabi_abi::{Argument, Extension, Location, Place, Return};
use firabi_ir::{Type, TypeKind};
use firabi_passes::Layouts;

use super::Explained;
use crate::commands::interop::procedure::{Form, Role, Value};
use crate::commands::interop::spelling;

pub(super) struct Row<'a> {
    pub role: Role,
    /// The dummy argument's name, if it is known.
    pub name: Option<&'a str>,
    pub declaration: String,
    pub fir_type: Type,
    /// The size of the data, not of its address. If it has a descriptor, the size of that.
    pub size: Option<u64>,
    pub align: Option<u64>,
    pub travels: Travels,
    pub extension: Option<Extension>,
    pub location: Option<&'a Location>,
}

#[derive(Clone, Copy)]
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
        }
    }
}

/// The arguments in the order of C's parameters, and then the result.
pub(super) fn rows(explained: &Explained) -> Vec<Row<'_>> {
    let Explained { procedure, layouts, .. } = explained;
    let arguments = procedure.arguments.iter().map(|value| {
        let (travels, extension) = match (&value.passed.way, &value.passed.location) {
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
            (Argument::Direct { extension }, _) => (directly(value), *extension),
        };
        row(value, travels, extension, layouts)
    });
    let result = procedure.result.iter().map(|value| {
        let (travels, extension) = match (&value.passed.way, &value.passed.location) {
            (Return::Ignored, _) => (Travels::Nothing, None),
            (Return::Pointer { .. }, _) | (_, Some(Location::Behind(_))) => (Travels::Memory, None),
            (Return::Pieces { .. }, _) => (Travels::Value, None),
            (Return::Direct { extension }, _) => (directly(value), *extension),
        };
        row(value, travels, extension, layouts)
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

fn row<'a, W>(
    value: &'a Value<W>,
    travels: Travels,
    extension: Option<Extension>,
    layouts: &Layouts,
) -> Row<'a> {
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
        role: value.role,
        name: Some(value.dummy.name.as_str()).filter(|name| !name.is_empty()),
        declaration: spelling::of_value(value),
        fir_type: value.ty,
        location: value.passed.location.as_ref(),
        size,
        align,
        travels,
        extension,
    }
}
