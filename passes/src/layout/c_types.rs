//! The C type that each FIR type stands for.

use firabi_abi::{FloatKind as CFloat, Type as CType};
use firabi_ir::{FloatKind, Result, Type, TypeKind};

use super::{LayoutError, Layouts};

const FLOATS: [(FloatKind, CFloat); 6] = [
    (FloatKind::F16, CFloat::Half),
    (FloatKind::BF16, CFloat::BFloat),
    (FloatKind::F32, CFloat::Single),
    (FloatKind::F64, CFloat::Double),
    (FloatKind::F80, CFloat::X87),
    (FloatKind::F128, CFloat::Quad),
];

pub fn c_float(kind: FloatKind) -> CFloat {
    FLOATS[kind as usize].1
}

pub fn fir_float(kind: CFloat) -> Option<FloatKind> {
    FLOATS.iter().find(|pair| pair.1 == kind).map(|pair| pair.0)
}

/// The type with the same bytes in memory.
pub fn of(ty: Type, layouts: &Layouts) -> Result<CType, LayoutError> {
    let no_size = || LayoutError::NoFixedSize(ty);
    let members = || {
        let members = (0..).map_while(|index| ty.member(index));
        members
            .map(|member| firabi_ir::recurse(|| of(member, layouts)))
            .collect::<Result<Vec<_>, _>>()
    };
    let size_type = || CType::signed(layouts.target().pointer_bits());
    Ok(match *ty.kind() {
        TypeKind::Int { bits: 1, .. } | TypeKind::Logical { kind: 1 } => CType::Bool,
        TypeKind::Int { bits, .. } => {
            CType::Int { bits: bits.next_power_of_two().max(8), signed: !ty.is_unsigned() }
        }
        TypeKind::Index => CType::signed(64),
        TypeKind::Logical { kind } => CType::signed(8 * u32::from(kind)),
        TypeKind::Float(kind) => CType::Float(c_float(kind)),
        TypeKind::Complex(part) => CType::Complex(c_float(part.float_kind().ok_or_else(no_size)?)),
        TypeKind::Char { kind, len } => {
            let code = if kind == 1 {
                layouts.target().char_type()
            } else {
                CType::unsigned(8 * u32::from(kind))
            };
            if len == Some(1) { code } else { CType::array(code, len.ok_or_else(no_size)?) }
        }
        TypeKind::OpaquePointer { address_space } => CType::Pointer { address_space },
        _ if ty.is_address() || ty.memref().is_some() => CType::POINTER,
        TypeKind::BoxChar { .. } => CType::record([CType::POINTER, size_type()]),
        TypeKind::Box { .. } => {
            let words = layouts.of(ty)?.size / u64::from(layouts.target().pointer_bits() / 8);
            CType::array(size_type(), words)
        }
        TypeKind::Array { ref extents, element } if !extents.is_empty() => {
            extents.iter().try_fold(of(element, layouts)?, |inner, extent| {
                extent.map(|len| CType::array(inner, len)).ok_or_else(no_size)
            })?
        }
        // RISC-V and LoongArch pair a real with an integer in registers, but not with a pointer.
        TypeKind::Record(record)
            if record.is_c_pointer() && ty.member(0) == Some(layouts.size_type()) =>
        {
            CType::record([CType::POINTER])
        }
        TypeKind::Record(record) if record.is_packed() => CType::packed_record(members()?),
        TypeKind::Record(_) | TypeKind::Tuple(_) => CType::record(members()?),
        TypeKind::Vector { len, element } => {
            CType::vector(of(element, layouts)?, len.try_into().map_err(|_| no_size())?)
        }
        _ => return Err(no_size()),
    })
}
