//! Converts clang's types to their memory layout, and to `firabi-abi`'s types.

use clang::{Entity, EntityKind, Type, TypeKind};
use firabi_abi::{FloatKind, Target, Type as CType};

use super::data::{Class, Data, Field, Kind};
use super::side::{Extent, Pointee, Shape};

/// `` `lapack_int *` (`int *`) ``, or only the first where they are the same.
pub(super) fn describe(ty: Type) -> String {
    let (written, plain) = (ty.get_display_name(), ty.get_canonical_type().get_display_name());
    let is_informative =
        written != plain && !plain.contains("struct ") && !plain.contains("unnamed");
    if is_informative { format!("`{written}` (`{plain}`)") } else { format!("`{written}`") }
}

/// What a pointer points at. As an argument, an array or a function is a pointer too.
pub(super) fn pointee_of(ty: Type) -> Option<Type> {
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

/// The `clang` crate has no number for `Complex`. Only a complex type has elements and no count.
fn kind(ty: Type) -> TypeKind {
    match ty.get_kind() {
        TypeKind::Unexposed if ty.get_element_type().is_some() && ty.get_size().is_none() => {
            TypeKind::Complex
        }
        kind => kind,
    }
}

fn is_array(ty: Type) -> bool {
    matches!(
        ty.get_kind(),
        TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray
    )
}

fn is_union(ty: Type) -> bool {
    ty.get_declaration().is_some_and(|it| it.get_kind() == EntityKind::UnionDecl)
}

fn is_integer(ty: Type) -> bool {
    ty.is_integer() || ty.get_kind() == TypeKind::Enum
}

fn real(ty: Type, target: &Target) -> Option<FloatKind> {
    Some(match ty.get_kind() {
        TypeKind::Float16 | TypeKind::Half => FloatKind::Half,
        TypeKind::Float => FloatKind::Single,
        TypeKind::Double => FloatKind::Double,
        TypeKind::LongDouble => target.long_double(),
        TypeKind::Float128 => FloatKind::Quad,
        _ => return None,
    })
}

fn bit_offset(field: Entity) -> Option<u64> {
    field.get_offset_of_field().ok().map(|bits| bits as u64)
}

/// `None` if it is incomplete.
fn data(ty: Type, target: &Target) -> Option<Data> {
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

/// A type that is passed the same way as this argument or result. `None` if that is not certain.
pub(super) fn travelling(ty: Type, target: &Target) -> Option<CType> {
    if pointee_of(ty).is_some() {
        return Some(CType::POINTER);
    }
    let ty = ty.get_canonical_type();
    exact(ty, target).or_else(|| {
        // A record that is filled with integers is passed as plain words, even if it has unions or
        // bit-fields.
        let (size, align) = (ty.get_sizeof().ok()?, ty.get_alignof().ok()?);
        let members: Vec<_> = ty
            .get_fields()?
            .iter()
            .filter_map(Entity::get_type)
            .map(|it| it.get_canonical_type())
            .collect();
        let is_word = |it: &Type| is_integer(*it) || it.get_kind() == TypeKind::Pointer;
        let fills = |it: &Type| is_word(it) && it.get_sizeof() == Ok(size);
        let is_words = members.iter().all(is_word) || is_union(ty) && members.iter().any(fills);
        let word = CType::unsigned(8 * align as u32);
        (is_words && align <= 8).then(|| CType::record([CType::array(word, (size / align) as u64)]))
    })
}

fn exact(ty: Type, target: &Target) -> Option<CType> {
    let ty = ty.get_canonical_type();
    let size = ty.get_sizeof().ok()? as u64;
    let inner = |ty: Type| firabi_ir::recurse(|| exact(ty, target));
    Some(match kind(ty) {
        TypeKind::Bool => CType::Bool,
        _ if is_integer(ty) => {
            CType::Int { bits: 8 * size as u32, signed: !ty.is_unsigned_integer() }
        }
        _ if let Some(kind) = real(ty, target) => CType::Float(kind),
        TypeKind::Pointer => CType::POINTER,
        TypeKind::Complex => CType::Complex(real(ty.get_element_type()?, target)?),
        TypeKind::ConstantArray => {
            CType::array(inner(ty.get_element_type()?)?, ty.get_size()? as u64)
        }
        TypeKind::Vector => CType::vector(inner(ty.get_element_type()?)?, ty.get_size()? as u32),
        TypeKind::Record if !is_union(ty) => {
            let fields = ty.get_fields()?;
            let member =
                |field: &Entity| inner(field.get_type().filter(|_| !field.is_bit_field())?);
            let members: Vec<_> = fields.iter().map(member).collect::<Option<_>>()?;
            let offsets: Vec<_> =
                fields.iter().map(|&it| Some(bit_offset(it)? / 8)).collect::<Option<_>>()?;
            let align = ty.get_alignof().ok()? as u64;
            let is_laid_out_alike = |candidate: &CType| {
                let CType::Record(record) = candidate else { return false };
                let laid = target.data_layout().record_layout(record);
                laid.is_ok_and(|it| {
                    (it.layout.size, it.layout.align, &it.offsets) == (size, align, &offsets)
                })
            };
            [CType::record(members.clone()), CType::packed_record(members)]
                .into_iter()
                .find(is_laid_out_alike)?
        }
        _ => return None,
    })
}
