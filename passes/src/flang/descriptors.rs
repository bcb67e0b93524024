//! What flang's descriptors hold, with the codes of its `ISO_Fortran_binding.h`.

use firabi_ir::{PointerKind, Type, TypeKind};

/// The `CFI_type_*` code of a descriptor whose elements have this type.
pub fn type_code(ty: Type) -> Option<i8> {
    let by_size = |codes: &[i8], bytes: u32| {
        codes.get(bytes.checked_ilog2().filter(|_| bytes.is_power_of_two())? as usize).copied()
    };
    match *ty.kind() {
        TypeKind::Int { bits: 1, .. } => Some(39),
        TypeKind::Int { bits, .. } if ty.is_unsigned() => by_size(&[45, 46, 47, 48, 49], bits / 8),
        TypeKind::Int { bits, .. } => by_size(&[7, 8, 9, 10, 11], bits / 8),
        TypeKind::Index => Some(10),
        TypeKind::Logical { kind } => by_size(&[39, 13, 14, 15], kind.into()),
        TypeKind::Char { kind, .. } => by_size(&[40, 43, 44], kind.into()),
        TypeKind::Float(kind) => Some([25, 26, 27, 28, 29, 31][kind as usize]),
        TypeKind::Complex(part) => Some([32, 33, 34, 35, 36, 38][part.float_kind()? as usize]),
        TypeKind::Record(_) => Some(42),
        TypeKind::None => Some(-1),
        _ => ty.is_address().then_some(41),
    }
}

/// Whose memory a descriptor describes. The numbers are those of `CFI_attribute_*`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    Borrowed = 0,
    Pointer = 1,
    Allocatable = 2,
}

impl Ownership {
    pub fn of(descriptor: Type) -> Self {
        let TypeKind::Box { inner, .. } = descriptor.kind() else { return Self::Borrowed };
        match inner.kind() {
            TypeKind::Pointer { kind: PointerKind::Heap, .. } => Self::Allocatable,
            TypeKind::Pointer { kind: PointerKind::Ptr, .. } => Self::Pointer,
            _ => Self::Borrowed,
        }
    }
}

/// The type of the address that a descriptor holds.
pub fn address_type(descriptor: Type) -> Type {
    match *descriptor.kind() {
        TypeKind::Box { inner, .. } if inner.pointee().is_some() => inner,
        _ => descriptor.entity().reference(),
    }
}
