//! Converts DWARF's types to their memory layout, and spells them.

use firabi_abi::{FloatKind, Target};
use gimli::{AttributeValue, constants as dw};

use super::entries::Entry;
use crate::commands::check::data::{Class, Data, Field};

/// Damaged DWARF may have a type that contains itself.
const DEEPEST: usize = 16;

/// Nor may its sizes be trusted, and sums of these cannot overflow.
const LARGEST: u64 = 1 << 48;
const LARGEST_SCALAR: u64 = 32;

/// The type of an entry without typedefs and qualifiers. `None` for `void`.
pub(super) fn plain_type<'a>(entry: &Entry<'a>) -> Option<Entry<'a>> {
    let is_wrapper = |it: &Entry| {
        matches!(
            it.tag(),
            dw::DW_TAG_typedef
                | dw::DW_TAG_const_type
                | dw::DW_TAG_volatile_type
                | dw::DW_TAG_restrict_type
                | dw::DW_TAG_atomic_type
        )
    };
    let types = std::iter::successors(entry.follow(dw::DW_AT_type), |it| it.follow(dw::DW_AT_type));
    types.take(DEEPEST).find(|it| !is_wrapper(it))
}

pub(super) fn is_pointer(ty: &Entry) -> bool {
    matches!(
        ty.tag(),
        dw::DW_TAG_pointer_type | dw::DW_TAG_reference_type | dw::DW_TAG_rvalue_reference_type
    )
}

/// A `c_ptr` or a `c_funptr`, as flang and firabi describe it.
pub(super) fn is_c_pointer(ty: &Entry) -> bool {
    ty.tag() == dw::DW_TAG_structure_type
        && ty.children().first().is_some_and(|it| it.name() == "__address")
}

pub(super) fn is_array(ty: &Entry) -> bool {
    ty.tag() == dw::DW_TAG_array_type
}

pub(super) fn is_string(ty: &Entry) -> bool {
    ty.tag() == dw::DW_TAG_string_type
}

pub(super) fn encoding(ty: &Entry) -> Option<gimli::DwAte> {
    match ty.value(dw::DW_AT_encoding)? {
        AttributeValue::Encoding(encoding) => Some(encoding),
        _ => None,
    }
}

/// The element of an array, or else the type itself.
pub(super) fn element<'a>(ty: &Entry<'a>) -> Option<Entry<'a>> {
    std::iter::successors(Some(ty.clone()), plain_type).take(DEEPEST).find(|it| !is_array(it))
}

/// An extent is `None` unless it is constant.
fn extents(array: &Entry) -> Vec<Option<u64>> {
    let extent = |range: Entry| {
        range.size(dw::DW_AT_count).or_else(|| {
            let is_given = range.has(dw::DW_AT_lower_bound);
            let lower = if is_given {
                range.number(dw::DW_AT_lower_bound)?
            } else {
                array.is_fortran().into()
            };
            (range.number(dw::DW_AT_upper_bound)? - lower + 1).try_into().ok()
        })
    };
    array.children().into_iter().map(extent).collect()
}

fn real(ty: &Entry, size: u64, target: &Target) -> Class {
    let name = ty.name();
    Class::Real(match size {
        4 => FloatKind::Single,
        8 => FloatKind::Double,
        _ if name.contains("long double") || name.contains("kind=10") => target.long_double(),
        16 if name.contains("Float128")
            || name.contains("kind=16") && target.long_double() != FloatKind::DoubleDouble =>
        {
            FloatKind::Quad
        }
        _ => return Class::Unknown,
    })
}

/// `None` if its size is not constant, or if its layout is one compiler's own.
pub(super) fn data(ty: &Entry, target: &Target) -> Option<Data> {
    nested_data(ty, target, DEEPEST)
}

fn nested_data(ty: &Entry, target: &Target, depth: usize) -> Option<Data> {
    let inner = |of: &Entry| nested_data(&plain_type(of)?, target, depth.checked_sub(1)?);
    if is_pointer(ty) || is_c_pointer(ty) {
        // Fortran's own pointers are descriptors to flang, and addresses to gfortran.
        let is_fortrans = ty.is_fortran() && ty.has(dw::DW_AT_type);
        return (!is_fortrans)
            .then(|| Data::scalar(Class::Pointer, u64::from(target.pointer_bits() / 8)));
    }
    if is_array(ty) {
        let element = inner(ty).filter(|_| !ty.has(dw::DW_AT_data_location))?;
        let size = extents(ty)
            .into_iter()
            .try_fold(element.size, |size, extent| size.checked_mul(extent?))?;
        return (size <= LARGEST).then(|| Data::repeated(element, size));
    }
    let is_scalar = matches!(ty.tag(), dw::DW_TAG_base_type | dw::DW_TAG_enumeration_type);
    let size = ty
        .size(dw::DW_AT_byte_size)
        .filter(|&it| it <= if is_scalar { LARGEST_SCALAR } else { LARGEST })?;
    Some(match (ty.tag(), encoding(ty)) {
        (dw::DW_TAG_string_type, _) => Data::repeated(Data::scalar(Class::Integer, 1), size),
        (_, Some(dw::DW_ATE_float)) => Data::scalar(real(ty, size, target), size),
        (_, Some(dw::DW_ATE_complex_float)) => {
            Data::repeated(Data::scalar(real(ty, size / 2, target), size / 2), size)
        }
        _ if is_scalar => Data::scalar(Class::Integer, size),
        (dw::DW_TAG_structure_type, _) => {
            let mut fields = Vec::new();
            for member in ty
                .children()
                .iter()
                .filter(|it| matches!(it.tag(), dw::DW_TAG_member | dw::DW_TAG_inheritance))
            {
                let offset = member
                    .size(dw::DW_AT_data_member_location)
                    .filter(|_| !member.has(dw::DW_AT_bit_size));
                let Some(offset) = offset.filter(|&it| it <= size) else {
                    return Some(Data::scalar(Class::Unknown, size));
                };
                match inner(member) {
                    Some(data) if data.size <= size - offset => {
                        fields.push(Field { name: member.name(), offset, data })
                    }
                    // A flexible array member.
                    None if !ty.is_fortran()
                        && plain_type(member).is_some_and(|it| is_array(&it)) => {}
                    _ => return None,
                }
            }
            Data::record(fields, size)
        }
        _ => Data::scalar(Class::Unknown, size),
    })
}

/// The type of an entry, as its language writes it.
pub(super) fn spell(entry: &Entry) -> String {
    let is_fortran = entry.is_fortran();
    let mut suffix = String::new();
    let types = std::iter::successors(entry.follow(dw::DW_AT_type), |it| it.follow(dw::DW_AT_type));
    for ty in types.take(DEEPEST) {
        let name = match ty.tag() {
            dw::DW_TAG_array_type => {
                let unknown = if ty.has(dw::DW_AT_data_location) {
                    ":"
                } else if is_fortran {
                    "*"
                } else {
                    ""
                };
                let extents: Vec<_> = extents(&ty)
                    .iter()
                    .map(|it| it.map_or(unknown.into(), |it| it.to_string()))
                    .collect();
                suffix += &match is_fortran {
                    true => format!(", dimension({})", extents.join(",")),
                    false => format!("[{}]", extents.join("][")),
                };
                continue;
            }
            _ if is_pointer(&ty) => {
                suffix = if is_fortran { suffix } else { format!(" *{}", suffix.trim_start()) };
                continue;
            }
            dw::DW_TAG_string_type => "character".to_owned(),
            dw::DW_TAG_subroutine_type => "function".to_owned(),
            dw::DW_TAG_structure_type if is_fortran => format!("type({})", ty.name()),
            dw::DW_TAG_structure_type => format!("struct {}", ty.name()),
            dw::DW_TAG_union_type => format!("union {}", ty.name()),
            _ if ty.has(dw::DW_AT_name) => ty.name().replace("kind=", ""),
            _ => continue,
        };
        return format!("`{name}{suffix}`");
    }
    format!("`{}{suffix}`", if is_fortran { "type(c_ptr)" } else { "void" })
}
