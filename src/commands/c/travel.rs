//! Converts clang's types to those of `firabi-abi`, and asks that how they are passed.

use clang::{Entity, EntityKind, PrintingPolicyFlag, Type, TypeKind};
use firabi_abi::{
    Argument, Convention, FloatKind, Location, Locations, Member, Plan, RecordOptions, Signature,
    Target, Type as CType, locate, plan,
};

use super::types::{bit_offset, is_integer, is_union, kind, pointee_of, real, underlying_integer};

/// How a function's values are passed, up to the first argument for which that is not certain.
pub(crate) struct Travels {
    pub plan: Plan,
    pub locations: Option<Locations>,
}

impl Travels {
    /// A variadic function has `unnamed`, which are the types that one call passes for its `...`.
    pub fn of(
        types: &[Type],
        returned: Option<Type>,
        unnamed: Option<&[CType]>,
        target: &Target,
    ) -> Result<Self, String> {
        let unknown = |ty: Type| format!("firabi has no rules for {}", ty.get_display_name());
        let returned =
            returned.map(|ty| travelling(ty, target).ok_or_else(|| unknown(ty))).transpose()?;
        let named: Vec<_> = types.iter().map_while(|&ty| travelling(ty, target)).collect();
        let signature = match unnamed {
            None => Signature::new(named, returned),
            Some(_) if named.len() < types.len() => Signature::variadic(named, [], returned),
            Some(unnamed) => Signature::variadic(named, unnamed.iter().cloned(), returned),
        };
        let plan = plan(target, Convention::C, &signature).map_err(|error| error.to_string())?;
        Ok(Self { locations: locate(target, &signature, &plan), plan })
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
    let is_transparent = |union: Entity| attributes_text(union).contains("transparent_union");
    if is_union(ty) && ty.get_declaration().is_some_and(is_transparent) {
        return exact(ty.get_fields()?.first()?.get_type()?, target);
    }
    exact(ty, target)
}

fn exact(ty: Type, target: &Target) -> Option<CType> {
    let ty = ty.get_canonical_type();
    let size = ty.get_sizeof().ok()? as u64;
    let element = || firabi_ir::recurse(|| exact(ty.get_element_type()?, target));
    Some(match kind(ty) {
        _ if underlying_integer(ty).get_kind() == TypeKind::Bool => CType::Bool,
        _ if is_integer(ty) => CType::Int {
            bits: 8 * size as u32,
            signed: !underlying_integer(ty).is_unsigned_integer(),
        },
        _ if let Some(kind) = real(ty, target) => CType::Float(kind),
        TypeKind::Unexposed if ty.get_display_name().ends_with("__bf16") && size == 2 => {
            CType::Float(FloatKind::BFloat)
        }
        TypeKind::Pointer => CType::POINTER,
        TypeKind::Complex => CType::Complex(real(ty.get_element_type()?, target)?),
        TypeKind::ConstantArray => CType::array(element()?, ty.get_size()? as u64),
        TypeKind::Vector => CType::vector(element()?, ty.get_size()? as u32),
        // C++ passes other classes by address.
        TypeKind::Record if ty.is_pod() => firabi_ir::recurse(|| record(ty, size, target))?,
        _ => return None,
    })
}

/// libclang shows neither `#pragma pack` nor the value in an `aligned` attribute. So we try what
/// they might be, and take the first that gives clang's layout.
fn record(ty: Type, size: u64, target: &Target) -> Option<CType> {
    let (declaration, fields) = (ty.get_declaration()?, ty.get_fields()?);
    let align = ty.get_alignof().ok()? as u64;
    let offsets: Vec<_> = fields.iter().map(|&it| bit_offset(it)).collect::<Option<_>>()?;
    let mut options = RecordOptions::default();
    options.union = is_union(ty);
    options.packed = has_attribute(declaration, EntityKind::PackedAttr);
    options.align = has_attribute(declaration, EntityKind::AlignedAttr).then_some(align);

    let (mut members, mut end) = (Vec::new(), 0_u64);
    for (&field, bits) in fields.iter().zip(&offsets) {
        let mut member = member(field, target)?;
        if has_attribute(field, EntityKind::AlignedAttr) {
            // Arm tells a member's alignment from its record's, so where both are given it must be known.
            let fits = |it: &u64| options.union || end.next_multiple_of(*it) == bits / 8;
            let largest = || (0..=align.ilog2()).rev().map(|power| 1 << power).find(fits);
            member.align = Some(
                stated_alignment(field)
                    .or_else(|| largest().filter(|_| options.align.is_none()))?,
            );
        }
        let width =
            field.get_bit_field_width().unwrap_or(8 * field.get_type()?.get_sizeof().unwrap_or(0));
        end = (bits + width as u64).div_ceil(8);
        members.push(member);
    }
    let packings = [None, Some(16), Some(8), Some(4), Some(2), Some(1)];
    packings.into_iter().find_map(|packing| {
        options.max_member_align = packing;
        let candidate = CType::record_with(members.clone(), options);
        let CType::Record(record) = &candidate else { return None };
        let laid = target.data_layout().record_layout(record).ok()?;
        ((laid.layout.size, laid.layout.align, &laid.bit_offsets) == (size, align, &offsets))
            .then_some(candidate)
    })
}

fn member(field: Entity, target: &Target) -> Option<Member> {
    let written = field.get_type()?;
    let ty = written.get_canonical_type();
    let mut member = match field.get_bit_field_width() {
        Some(width) if field.get_name().is_none() => {
            Member::unnamed_bit_field(exact(ty, target)?, width as u32)
        }
        Some(width) => Member::bit_field(exact(ty, target)?, width as u32),
        None if ty.get_kind() == TypeKind::IncompleteArray => {
            Member::flexible_array(exact(ty.get_element_type()?, target)?)
        }
        None => Member::new(exact(ty, target)?),
    };
    member.packed = has_attribute(field, EntityKind::PackedAttr);
    // An attribute on a `typedef` can raise or lower the alignment.
    if let (Ok(own), Ok(usual)) = (written.get_alignof(), ty.get_alignof())
        && own != usual
    {
        member.packed |= own < usual;
        member.align = Some(own as u64);
    }
    Some(member)
}

fn has_attribute(declaration: Entity, kind: EntityKind) -> bool {
    declaration.has_attributes()
        && declaration.get_children().iter().any(|it| it.get_kind() == kind)
}

/// The value in a member's attribute, if it is a plain number.
fn stated_alignment(field: Entity) -> Option<u64> {
    let text = attributes_text(field);
    let after = ["aligned(", "lignas("].iter().flat_map(|word| text.split(word).skip(1));
    let values: Option<Vec<u64>> = after.map(|rest| rest.split_once(')')?.0.parse().ok()).collect();
    values?.into_iter().max()
}

/// A declaration without its body, since libclang has no kind for most attributes.
fn attributes_text(declaration: Entity) -> String {
    let printer = declaration.get_pretty_printer();
    printer.set_flag(PrintingPolicyFlag::UseTerseOutput, true).print()
}
