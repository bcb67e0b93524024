//! FIR's types as Fortran writes them.

use firabi_ir::{PointerKind, Type, TypeKind};
use firabi_passes::names;

use super::procedure::{Form, Role, Value};

/// The declaration of an argument or result, such as `real(8), dimension(:), optional`.
pub(crate) fn of_value<W>(value: &Value<W>) -> String {
    let mut text = match (value.role, value.form) {
        (Role::HostLink, _) => "the host's variables".to_owned(),
        (_, Form::CPointer) if value.dummy.is_c_funptr => "type(c_funptr)".to_owned(),
        (_, Form::CPointer) => "type(c_ptr)".to_owned(),
        (_, Form::Procedure) => "procedure".to_owned(),
        _ => of_type(value.ty),
    };
    let is_copied = matches!(value.form, Form::Value | Form::CPointer) || value.dummy.is_value;
    if let Role::Argument(_) = value.role {
        text += if is_copied { ", value" } else { "" };
        text += if value.dummy.is_optional { ", optional" } else { "" };
    }
    text
}

/// The Fortran type of a value, or of the entity behind an address or a descriptor.
pub(crate) fn of_type(ty: Type) -> String {
    let outer = ty.pointee().unwrap_or(ty);
    let (entity, is_described) = (ty.entity(), outer.is_box());
    let keyword = if outer.is_polymorphic() { "class" } else { "type" };
    let element = entity.element();
    let mut text = match *element.kind() {
        TypeKind::Int { bits, .. } if bits % 8 == 0 => {
            format!("{}({})", if element.is_unsigned() { "unsigned" } else { "integer" }, bits / 8)
        }
        TypeKind::Index => "integer(8)".to_owned(),
        TypeKind::Float(kind) => format!("real({})", kind.fortran_kind()),
        TypeKind::Complex(part) if let Some(kind) = part.float_kind() => {
            format!("complex({})", kind.fortran_kind())
        }
        TypeKind::Logical { kind } => format!("logical({kind})"),
        TypeKind::Char { kind, len } => character(kind, len),
        // The signature says nothing of its length or its shape.
        TypeKind::BoxChar { kind: 1 } => "character".to_owned(),
        TypeKind::BoxChar { kind } => format!("character(kind={kind})"),
        TypeKind::Record(record) => format!("{keyword}({})", names::of_record_with_kinds(record)),
        TypeKind::None => format!("{keyword}(*)"),
        TypeKind::BoxProc(_) => "procedure, pointer".to_owned(),
        _ => element.to_string(),
    };
    let unknown = if is_described { ":" } else { "*" };
    let extent = |extent: &Option<u64>| extent.map_or(unknown.to_owned(), |it| it.to_string());
    match entity.rank() {
        Some(0) => {}
        Some(_) => {
            let extents: Vec<_> = entity.extents().iter().map(extent).collect();
            text += &format!(", dimension({})", extents.join(","));
        }
        None => text += ", dimension(..)",
    }
    if let TypeKind::Box { inner, .. } = outer.kind() {
        text += match inner.kind() {
            TypeKind::Pointer { kind: PointerKind::Heap, .. } => ", allocatable",
            TypeKind::Pointer { kind: PointerKind::Ptr, .. } => ", pointer",
            _ => "",
        };
    }
    text
}

fn character(kind: u8, len: Option<u64>) -> String {
    let len = len.map_or("*".to_owned(), |len| len.to_string());
    if kind == 1 { format!("character({len})") } else { format!("character({len},{kind})") }
}
