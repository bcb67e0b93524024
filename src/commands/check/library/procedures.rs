//! A procedure's interface, from its DWARF.
//!
//! For Fortran, DWARF gives a dummy argument's declared type and not how it is passed. That follows
//! from the type, or from where the debugger is told to find the value.

use firabi_abi::{Signature, Target, Type};
use gimli::{Operation, constants as dw};

use super::entries::Entry;
use super::types::{self, data, is_array, is_c_pointer, is_pointer, is_string, plain_type};
use crate::commands::check::contracts::Formula;
use crate::commands::check::data::{Class, Data};
use crate::commands::check::side::{Extent, Pointee, Purpose, Shape, Side, Slot};

/// `None` if the compilers disagree on how its result is returned.
pub(super) fn definition(entry: &Entry, symbol: String, target: &Target) -> Option<Side> {
    let (declared, children) = (entry.declaration(), entry.children());
    let listed: Vec<_> =
        children.iter().filter(|it| it.tag() == dw::DW_TAG_formal_parameter).collect();
    let is_variadic = children.iter().any(|it| it.tag() == dw::DW_TAG_unspecified_parameters);
    // `-g1` describes no types at all.
    if children.is_empty() && !declared.has(dw::DW_AT_type) && !entry.unit_has_types() {
        return None;
    }
    let mut side = Side {
        name: declared.name(),
        is_c: !entry.is_fortran(),
        position: declared.position(),
        symbol,
        ..Side::default()
    };
    let returned = plain_type(&declared);
    if side.is_c {
        side.named = is_variadic.then_some(listed.len());
        side.parameters = listed.iter().map(|it| c_slot(it, Purpose::Argument, target)).collect();
        if !declared.has(dw::DW_AT_prototyped) {
            side.parameters.iter_mut().for_each(allow_promotion);
        }
    } else {
        side.is_bind_c = side.symbol != format!("{}_", side.name);
        side.is_partial = !entry.is_from_gcc();
        side.parameters = fortran_parameters(&listed, &side, target);
        let is_scalar = |ty: &Entry| {
            ty.tag() == dw::DW_TAG_base_type
                || is_pointer(ty) && !ty.has(dw::DW_AT_type)
                || is_c_pointer(ty)
        };
        let is_array_result =
            listed.first().is_some_and(|it| it.name() == "__result" && !has_string(it));
        if is_array_result || !side.is_bind_c && returned.as_ref().is_some_and(|it| !is_scalar(it))
        {
            return None;
        }
    }
    side.result = returned.as_ref().map(|_| c_slot(&declared, Purpose::Result, target));
    if !side.is_partial {
        let result = returned.as_ref().map(|ty| travelling(ty, target));
        let argument = |(slot, entry): (&Slot, &&Entry)| match slot.shape {
            Shape::Address(_) => Some(Type::POINTER),
            Shape::Value(_) => travelling(&plain_type(entry)?, target),
            Shape::Uncertain(_) => None,
        };
        let arguments: Vec<_> = side.parameters.iter().zip(&listed).map_while(argument).collect();
        if !matches!(result, Some(None)) {
            side.add_travel(&Signature::new(arguments, result.flatten()), target);
        }
    }
    Some(side)
}

/// `None` for a record, whose passing may depend on more than DWARF says.
fn travelling(ty: &Entry, target: &Target) -> Option<Type> {
    let (data, encoding) = (data(ty, target)?, types::encoding(ty));
    Some(match data.leaf_at(0).filter(|_| !data.is_record())?.class {
        Class::Pointer => Type::POINTER,
        Class::Real(kind) if encoding == Some(dw::DW_ATE_complex_float) => Type::Complex(kind),
        Class::Real(kind) if !is_array(ty) => Type::Float(kind),
        Class::Integer if !is_array(ty) => {
            let signed = matches!(encoding, Some(dw::DW_ATE_signed | dw::DW_ATE_signed_char));
            Type::Int { bits: u32::try_from(data.size).ok()?.checked_mul(8)?, signed }
        }
        _ => return None,
    })
}

/// A value or an address that is passed as its type says.
fn c_slot(entry: &Entry, purpose: Purpose, target: &Target) -> Slot {
    let shape = match plain_type(entry) {
        Some(ty) if is_pointer(&ty) => Shape::Address(c_pointee(&ty, target)),
        Some(ty) if is_c_pointer(&ty) => Shape::Address(Pointee::Opaque),
        ty => ty.and_then(|ty| data(&ty, target)).map_or(Shape::Uncertain(None), Shape::Value),
    };
    let is_buffer = matches!(&shape, Shape::Address(Pointee::Elements(data, _)) if data.size == 1);
    let mut slot = Slot { name: entry.name(), ..Slot::new(purpose, types::spell(entry), shape) };
    slot.demands.is_buffer = is_buffer;
    slot
}

fn c_pointee(pointer: &Entry, target: &Target) -> Pointee {
    let Some(pointee) = plain_type(pointer).and_then(|it| types::element(&it)) else {
        return Pointee::Opaque;
    };
    match pointee.tag() {
        dw::DW_TAG_subroutine_type => Pointee::Code,
        _ if is_c_descriptor(&pointee) => Pointee::Descriptor { rank: None, element: None },
        _ => data(&pointee, target)
            .map_or(Pointee::Opaque, |data| Pointee::Elements(data, Extent::Any)),
    }
}

fn is_c_descriptor(ty: &Entry) -> bool {
    ty.children().iter().map(Entry::name).take(2).eq(["base_addr", "elem_len"])
}

/// A definition without a prototype receives a `float` as a `double`, and a `short` as an `int`.
fn allow_promotion(slot: &mut Slot) {
    if let Shape::Value(data) = &slot.shape
        && (data.size < 4 || data.size == 4 && !data.is_scalar(Class::Integer))
    {
        slot.shape = Shape::Uncertain(None);
    }
}

fn has_string(entry: &Entry) -> bool {
    let types = std::iter::successors(plain_type(entry), plain_type);
    types.take(3).any(|it| is_string(&it))
}

/// gfortran lists hidden arguments too: `_s` is the length of `s`, or else whether `s` is present.
fn fortran_parameters(listed: &[&Entry], side: &Side, target: &Target) -> Vec<Slot> {
    let is_hidden = |it: &&&Entry| it.is(dw::DW_AT_artificial) && it.name().starts_with(['_', '.']);
    let is_flag = |it: &Entry| {
        plain_type(it).is_some_and(|it| types::encoding(&it) == Some(dw::DW_ATE_boolean))
    };
    let (hidden, dummies): (Vec<&Entry>, Vec<&Entry>) = listed.iter().partition(is_hidden);
    let length = |purpose, name: String, is_needed| {
        let size = Shape::Value(Data::scalar(Class::Integer, u64::from(target.pointer_bits() / 8)));
        Slot {
            name,
            is_needed,
            ..Slot::new(purpose, "a hidden length (`size_t`)".to_owned(), size)
        }
    };
    let mut all = Vec::new();
    if hidden.iter().any(|it| it.name() == "__result") {
        let text = Shape::Address(Pointee::Elements(Data::scalar(Class::Integer, 1), Extent::Any));
        all.push(Slot::new(Purpose::ResultStorage, "the address of `character`".to_owned(), text));
        all.push(length(Purpose::ResultStorage, String::new(), true));
    }
    for dummy in &dummies {
        let mut slot = fortran_slot(dummy, !side.is_partial, target);
        // flang passes the address of an optional argument with `VALUE`, and gfortran its value.
        if hidden.iter().any(|it| is_flag(it) && it.name()[1..] == slot.name) {
            slot.shape = Shape::Uncertain(None);
        }
        all.push(slot);
    }
    for dummy in dummies.iter().filter(|it| has_string(it)) {
        let (name, ty) = (dummy.name(), plain_type(dummy));
        let is_listed = if side.is_partial {
            !side.is_bind_c
        } else {
            hidden.iter().any(|it| it.name()[1..] == name)
        };
        // flang keeps the length in a descriptor, where there is one.
        let Some(ty) =
            ty.filter(|it| is_listed && !it.has(dw::DW_AT_data_location) && !is_pointer(it))
        else {
            continue;
        };
        let is_assumed = types::element(&ty).is_some_and(|it| it.has(dw::DW_AT_string_length));
        all.push(length(Purpose::Length, name, is_assumed));
    }
    all
}

fn fortran_slot(dummy: &Entry, is_from_gcc: bool, target: &Target) -> Slot {
    let ty = plain_type(dummy);
    let shape = ty.as_ref().and_then(|ty| fortran_shape(dummy, ty, is_from_gcc, target));
    let (shape, spelled) = (shape.unwrap_or(Shape::Uncertain(None)), types::spell(dummy));
    let description = match shape {
        Shape::Address(Pointee::Descriptor { .. }) => format!("a descriptor of {spelled}"),
        Shape::Address(Pointee::Code) => "a procedure".to_owned(),
        Shape::Address(_) => format!("the address of {spelled}"),
        Shape::Value(_) => format!("{spelled} by value"),
        Shape::Uncertain(_) => spelled,
    };
    let mut slot = Slot { name: dummy.name(), ..Slot::new(Purpose::Argument, description, shape) };
    if let Some(ty) = ty {
        slot.demands.bytes = data(&ty, target).map(|it| Formula::Constant(it.size.into()));
        slot.demands.is_array = is_array(&ty);
        slot.demands.is_buffer = is_array(&ty)
            && plain_type(&ty).and_then(|it| data(&it, target)).is_some_and(|it| it.size == 1);
    }
    slot
}

/// `None` where the compilers pass it differently, as they do a pointer or a polymorphic object.
fn fortran_shape(dummy: &Entry, ty: &Entry, is_from_gcc: bool, target: &Target) -> Option<Shape> {
    if is_pointer(ty) || is_c_pointer(ty) {
        return None;
    }
    let element = types::element(ty)?;
    let layout = if is_string(&element) { None } else { data(&element, target) };
    if ty.has(dw::DW_AT_data_location) || is_c_descriptor(ty) {
        let ranges = ty.children();
        let has_rank = ranges.iter().all(|it| it.tag() == dw::DW_TAG_subrange_type);
        let rank = Some(ranges.len()).filter(|_| has_rank);
        return Some(Shape::Address(Pointee::Descriptor {
            rank,
            element: layout.filter(|_| is_array(ty)),
        }));
    }
    let byte = Data::scalar(Class::Integer, 1);
    if is_array(ty) || is_string(ty) && !passing(dummy).is_some_and(|it| it == Passing::Value) {
        let data = if is_string(&element) { byte } else { layout? };
        return Some(Shape::Address(Pointee::Elements(data, Extent::Any)));
    }
    let data = if is_string(ty) { byte } else { layout? };
    // A large value may be passed as the address of a copy.
    let is_small = !data.is_record() && data.size <= 8;
    Some(match passing(dummy).filter(|_| is_small) {
        Some(Passing::Reference) => Shape::Address(Pointee::Elements(data, Extent::AtLeastOne)),
        Some(Passing::Value) if is_from_gcc && !is_string(ty) => Shape::Value(data),
        _ => Shape::Uncertain(Some(data)),
    })
}

#[derive(PartialEq)]
enum Passing {
    Value,
    Reference,
}

/// A debugger finds a value in a register or the frame, or else at an address that is kept there.
fn passing(dummy: &Entry) -> Option<Passing> {
    match dummy.location()?[..] {
        [Operation::Register { .. } | Operation::FrameOffset { .. }] => Some(Passing::Value),
        [Operation::RegisterOffset { offset: 0, .. } | Operation::EntryValue { .. }]
        | [.., Operation::Deref { .. }] => Some(Passing::Reference),
        _ => None,
    }
}
