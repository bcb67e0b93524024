//! Converts FIR's types to their memory layout.

use firabi_ir::{Name, Type, TypeKind};
use firabi_passes::{Layouts, c_float, names};

use crate::commands::check::data::{Class, Data, Field, Kind};
use crate::commands::check::side::{Extent, Pointee, Shape};
use crate::commands::interop::procedure::{self, Form, Role, Value};

pub(super) fn shape<W>(value: &Value<W>, layouts: &Layouts) -> Shape {
    let entity = value.ty.entity();
    let (element, is_string) = match *entity.element().kind() {
        TypeKind::Char { kind, .. } | TypeKind::BoxChar { kind } => {
            (Type::int(8 * u32::from(kind)), true)
        }
        _ => (entity.element(), false),
    };
    Shape::Address(match value.form {
        // The number of an alternate return, which gfortran makes an `int`.
        Form::Value if value.role == Role::Result && value.ty == Type::INDEX => {
            return Shape::Uncertain(None);
        }
        Form::Value => {
            // An `index` travels as a `size_t`.
            let ty = if value.ty == Type::INDEX { layouts.size_type() } else { value.ty };
            return Shape::Value(data(ty, layouts).unwrap_or(Data::scalar(Class::Unknown, 0)));
        }
        Form::CPointer => Pointee::Opaque,
        Form::Procedure => Pointee::Code,
        Form::Descriptor => {
            let is_polymorphic = value.ty.pointee().unwrap_or(value.ty).is_polymorphic();
            Pointee::Descriptor {
                rank: entity.rank(),
                element: data(element, layouts).filter(|_| !is_polymorphic),
            }
        }
        Form::Reference if entity == value.ty && !is_string => Pointee::Anything,
        Form::Reference => {
            let extent = if entity.rank() == Some(0) && !is_string {
                Extent::AtLeastOne
            } else {
                Extent::Any
            };
            data(element, layouts).map_or(Pointee::Anything, |data| Pointee::Elements(data, extent))
        }
    })
}

/// `None` if it has no size that is known when compiling.
pub(super) fn data(ty: Type, layouts: &Layouts) -> Option<Data> {
    let size = layouts.of(ty).ok()?.size;
    let inner = |ty| firabi_ir::recurse(|| data(ty, layouts));
    Some(match *ty.kind() {
        _ if ty.is_address() || procedure::is_c_pointer(ty) => Data::scalar(Class::Pointer, size),
        TypeKind::Int { .. }
        | TypeKind::Index
        | TypeKind::Logical { .. }
        | TypeKind::Char { len: Some(1), .. } => Data::scalar(Class::Integer, size),
        TypeKind::Char { kind, .. } => {
            Data::repeated(Data::scalar(Class::Integer, kind.into()), size)
        }
        TypeKind::Float(kind) => Data::scalar(Class::Real(c_float(kind)), size),
        TypeKind::Complex(element)
        | TypeKind::Array { element, .. }
        | TypeKind::Vector { element, .. } => Data::repeated(inner(element)?, size),
        // A type of nothing but bytes reserves room for a struct whose members are private to C.
        TypeKind::Record(record)
            if let [(_, only)] = record.fields()
                && is_bytes(*only)
                && size > 1 =>
        {
            Data::scalar(Class::Unknown, size)
        }
        TypeKind::Record(record) => {
            let field = |(&(name, member), index): (&(Name, Type), u64)| {
                Some(Field {
                    name: names::of_component(name).to_owned(),
                    offset: layouts.offset(ty, index).ok()?,
                    data: inner(member)?,
                })
            };
            let fields = record.fields().iter().zip(0..).map(field).collect::<Option<_>>()?;
            Data { size, kind: Kind::Record(fields) }
        }
        _ => Data::scalar(Class::Unknown, size),
    })
}

/// Whether it is an array of single characters or bytes.
pub(super) fn is_bytes(ty: Type) -> bool {
    let element = ty.element().kind();
    matches!(element, TypeKind::Char { kind: 1, len: Some(1) } | TypeKind::Int { bits: 8, .. })
        && ty.rank() != Some(0)
}
