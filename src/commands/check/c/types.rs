//! Converts clang's types to their memory layout.

use clang::{Entity, Type, TypeKind};
use firabi_abi::Target;

use crate::commands::c::types::{
    bit_offset, is_array, is_integer, is_union, kind, pointee_of, real,
};
use crate::commands::check::data::{Class, Data, Field, Kind};
use crate::commands::check::side::{Extent, Pointee, Shape};

pub(super) fn shape(ty: Type, target: &Target) -> Shape {
    let Some(mut pointee) = pointee_of(ty) else {
        return Shape::Value(data(ty, target).unwrap_or(Data::scalar(Class::Unknown, 0)));
    };
    while is_array(pointee)
        && let Some(element) = pointee.get_element_type()
    {
        pointee = element;
    }
    let name = pointee.get_declaration().and_then(|declaration| declaration.get_name());
    Shape::Address(match pointee.get_kind() {
        TypeKind::Void => Pointee::Opaque,
        TypeKind::FunctionPrototype | TypeKind::FunctionNoPrototype => Pointee::Code,
        _ if name.is_some_and(|name| name == "CFI_cdesc_t") => {
            Pointee::Descriptor { rank: None, element: None }
        }
        _ => data(pointee, target)
            .map_or(Pointee::Opaque, |data| Pointee::Elements(data, Extent::Any)),
    })
}

/// `None` if it is incomplete.
pub(super) fn data(ty: Type, target: &Target) -> Option<Data> {
    let ty = ty.get_canonical_type();
    let size = ty.get_sizeof().ok()? as u64;
    let inner = |ty: Type| firabi_ir::recurse(|| data(ty, target));
    Some(match kind(ty) {
        _ if is_integer(ty) => Data::scalar(Class::Integer, size),
        _ if let Some(kind) = real(ty, target) => Data::scalar(Class::Real(kind), size),
        TypeKind::Pointer => Data::scalar(Class::Pointer, size),
        TypeKind::Complex | TypeKind::ConstantArray | TypeKind::Vector => {
            Data::repeated(inner(ty.get_element_type()?)?, size)
        }
        TypeKind::Record if !is_union(ty) => {
            // A flexible array member has no size, and is left out.
            let field = |field: Entity| {
                let bits = bit_offset(field)?;
                let data = match field.get_bit_field_width() {
                    Some(width) => {
                        Data::scalar(Class::Unknown, (bits % 8 + width as u64).div_ceil(8))
                    }
                    None => inner(field.get_type()?)?,
                };
                Some(Field { name: field.get_name().unwrap_or_default(), offset: bits / 8, data })
            };
            Data {
                size,
                kind: Kind::Record(ty.get_fields()?.into_iter().filter_map(field).collect()),
            }
        }
        _ => Data::scalar(Class::Unknown, size),
    })
}
