//! Converts clang's types to those of `firabi-abi`.

use clang::{Entity, Type, TypeKind};
use firabi_abi::{
    Argument, Convention, Location, Locations, Plan, Signature, Target, Type as CType, locate, plan,
};

use super::types::{bit_offset, is_integer, is_union, kind, pointee_of, real, underlying_integer};

/// How a function's values are passed, up to the first argument for which that is not certain.
pub(crate) struct Travels {
    pub plan: Plan,
    pub locations: Option<Locations>,
}

impl Travels {
    pub fn of(
        types: &[Type],
        returned: Option<Type>,
        _named: Option<usize>,
        target: &Target,
    ) -> Option<Self> {
        let returned = match returned {
            Some(ty) => Some(travelling(ty, target)?),
            None => None,
        };
        let signature =
            Signature::new(types.iter().map_while(|&ty| travelling(ty, target)), returned);
        let plan = plan(target, Convention::C, &signature).ok()?;
        Some(Self { locations: locate(target, &signature, &plan), plan })
    }

    pub fn argument(&self, at: usize) -> Option<(&Argument, Option<&Location>)> {
        Some((self.plan.arguments.get(at)?, self.locations.as_ref().map(|all| &all.arguments[at])))
    }
}

/// A type that is passed the same way as this argument or result. `None` if that is not certain.
pub(crate) fn travelling(ty: Type, target: &Target) -> Option<CType> {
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
        _ if is_integer(ty) => CType::Int {
            bits: 8 * size as u32,
            signed: !underlying_integer(ty).is_unsigned_integer(),
        },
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
