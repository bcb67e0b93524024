//! Questions about clang's types.

use clang::{CallingConvention, Entity, EntityKind, Type, TypeKind};
use firabi_abi::{FloatKind, Target};

/// `` `lapack_int *` (`int *`) ``, or only the first where they are the same.
pub(crate) fn describe(ty: Type) -> String {
    let (written, plain) = (ty.get_display_name(), ty.get_canonical_type().get_display_name());
    let is_informative =
        written != plain && !plain.contains("struct ") && !plain.contains("unnamed");
    if is_informative { format!("`{written}` (`{plain}`)") } else { format!("`{written}`") }
}

/// What a pointer points at. As an argument, an array or a function is a pointer too.
pub(crate) fn pointee_of(ty: Type) -> Option<Type> {
    let ty = ty.get_canonical_type();
    match ty.get_kind() {
        TypeKind::Pointer | TypeKind::LValueReference | TypeKind::RValueReference => {
            ty.get_pointee_type()
        }
        TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray => {
            ty.get_element_type()
        }
        TypeKind::FunctionPrototype | TypeKind::FunctionNoPrototype => Some(ty),
        _ => None,
    }
}

/// The `clang` crate has no number for `Complex`. Only a complex type has elements and no count.
pub(crate) fn kind(ty: Type) -> TypeKind {
    match ty.get_kind() {
        TypeKind::Unexposed if ty.get_element_type().is_some() && ty.get_size().is_none() => {
            TypeKind::Complex
        }
        kind => kind,
    }
}

pub(crate) fn is_array(ty: Type) -> bool {
    matches!(
        ty.get_kind(),
        TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray
    )
}

pub(crate) fn is_union(ty: Type) -> bool {
    ty.get_declaration().is_some_and(|it| it.get_kind() == EntityKind::UnionDecl)
}

pub(crate) fn is_integer(ty: Type) -> bool {
    ty.is_integer() || ty.get_kind() == TypeKind::Enum
}

/// The canonical type, or for an enumeration the integer type that holds it.
pub(crate) fn underlying_integer(ty: Type) -> Type {
    let ty = ty.get_canonical_type();
    let declaration = ty.get_declaration().filter(|_| ty.get_kind() == TypeKind::Enum);
    declaration
        .and_then(|it| it.get_enum_underlying_type())
        .map_or(ty, |it| it.get_canonical_type())
}

/// Whether a function type has the target's C convention, which no attribute has changed.
pub(crate) fn has_usual_convention(function: Type) -> bool {
    let function = function.get_canonical_type();
    function.get_calling_convention() == Some(CallingConvention::Cdecl)
        && !function.get_display_name().contains("__attribute__((regparm")
}

pub(crate) fn real(ty: Type, target: &Target) -> Option<FloatKind> {
    Some(match ty.get_kind() {
        TypeKind::Float16 | TypeKind::Half => FloatKind::Half,
        TypeKind::Float => FloatKind::Single,
        TypeKind::Double => FloatKind::Double,
        TypeKind::LongDouble => target.long_double(),
        TypeKind::Float128 => FloatKind::Quad,
        _ => return None,
    })
}

pub(crate) fn bit_offset(field: Entity) -> Option<u64> {
    field.get_offset_of_field().ok().map(|bits| bits as u64)
}
