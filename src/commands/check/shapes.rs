//! Checks that the type one side passes is the type the other expects, regardless of its location.

use firabi_abi::{Arch, Os, Target};

use super::data::{Class, Data, Kind};
use super::side::{Extent, Pointee, Shape, Slot};

/// The error gives any detail that the two type names do not show. It may be empty.
pub(super) type Verdict = Result<(), String>;

pub(super) fn compare(sent: &Slot, taken: &Slot, target: &Target) -> Verdict {
    match (&sent.shape, &taken.shape) {
        (Shape::Uncertain(Some(data)), Shape::Value(value))
        | (Shape::Value(value), Shape::Uncertain(Some(data))) => {
            contents(value, data).and(sizes(value, data))
        }
        (Shape::Address(sent), Shape::Uncertain(Some(data))) => {
            pointees(sent, &Pointee::Elements(data.clone(), Extent::AtLeastOne))
        }
        (Shape::Uncertain(_), _) | (_, Shape::Uncertain(_)) => Ok(()),
        (Shape::Address(sent), Shape::Address(taken)) => pointees(sent, taken),
        (Shape::Value(_), Shape::Value(_)) if keeps_its_value(sent, taken, target) => Ok(()),
        (Shape::Value(sent), Shape::Value(taken)) => contents(sent, taken).and(sizes(sent, taken)),
        (Shape::Value(data), Shape::Address(pointee))
        | (Shape::Address(pointee), Shape::Value(data)) => {
            require(holds_address(data, pointee, target))
        }
    }
}

fn require(is_fine: bool) -> Verdict {
    if is_fine { Ok(()) } else { Err(String::new()) }
}

/// Whether two integers of different widths give the same value on this target.
pub(super) fn keeps_its_value(sent: &Slot, taken: &Slot, target: &Target) -> bool {
    let bits = |slot: &Slot| match &slot.shape {
        Shape::Value(data) if data.is_scalar(Class::Integer) => Some(8 * data.size as u32),
        _ => None,
    };
    let Some((from, to)) = bits(sent).zip(bits(taken)).filter(|(from, to)| from != to) else {
        return false;
    };
    if from > to {
        // WebAssembly checks the width of every parameter, and the narrowest has 32 bits.
        return sent.may_be_narrowed && from <= target.pointer_bits();
    }
    let promised = match target.arch() {
        // Compilers extend there, but the psABI does not say so.
        Arch::X86_64 | Arch::X86 => 0,
        Arch::AArch64 => 32,
        _ => target.pointer_bits(),
    };
    sent.travel.is_extended && sent.travel.is_in_one_register() && to <= promised
}

/// Whether an `int` is passed for a narrower unsigned parameter. Fortran has no other way of
/// extending a value with zeros, as C does.
pub(super) fn is_promoted(sent: &Slot, taken: &Slot, target: &Target) -> bool {
    let is_int = matches!(&sent.shape, Shape::Value(data) if data.is_scalar(Class::Integer) && data.size == 4);
    // There an argument on the stack takes only its own size.
    let packs_stack = (target.arch(), target.os()) == (Arch::AArch64, Os::MacOs);
    is_int && taken.travel.is_narrow_unsigned && (!packs_stack || taken.travel.is_in_one_register())
}

/// Whether a value is a handle: an address in an integer or a record, which only C dereferences.
fn holds_address(data: &Data, pointee: &Pointee, target: &Target) -> bool {
    let word = u64::from(target.pointer_bits() / 8);
    let Some(leaf) = data.leaf_at(0).filter(|leaf| leaf.size == word && data.size == word) else {
        return false;
    };
    match (leaf.class, pointee) {
        (Class::Real(_), _) => false,
        (_, Pointee::Opaque | Pointee::Code) => true,
        (Class::Integer, Pointee::Elements(element, Extent::Any)) => {
            element.is_record() && !data.is_record()
        }
        (_, Pointee::Elements(_, Extent::Any)) => true,
        _ => false,
    }
}

fn pointees(sent: &Pointee, taken: &Pointee) -> Verdict {
    use Pointee::{Anything, Code, Descriptor, Elements, Opaque};
    match (sent, taken) {
        // `void *` could point at a `c_ptr`, but nearly always is meant to be the `c_ptr` itself.
        (Opaque, Elements(data, extent)) | (Elements(data, extent), Opaque) => {
            require(!data.is_scalar(Class::Pointer) || *extent == Extent::Any)
        }
        (Anything | Opaque, _) | (_, Anything | Opaque) | (Code, Code) => Ok(()),
        (Code, _) | (_, Code) => require(false),
        (Descriptor { rank: from, element: sent }, Descriptor { rank: to, element: taken }) => {
            require(from.zip(*to).is_none_or(|(from, to)| from == to))?;
            let elements = sent.as_ref().zip(taken.as_ref());
            elements.map_or(Ok(()), |(sent, taken)| contents(sent, taken).and(sizes(sent, taken)))
        }
        // A struct that starts with an address may be the program's own copy of `CFI_cdesc_t`.
        (Descriptor { .. }, Elements(data, _)) | (Elements(data, _), Descriptor { .. }) => require(
            data.is_record() && data.leaf_at(0).is_some_and(|it| it.class == Class::Pointer),
        ),
        (Elements(sent, extent), Elements(taken, _)) => {
            contents(sent, taken)?;
            let is_too_short = *extent == Extent::One && sent.size < taken.size;
            if is_too_short || sent.is_record() && taken.is_record() {
                sizes(sent, taken)
            } else {
                Ok(())
            }
        }
    }
}

fn contents(sent: &Data, taken: &Data) -> Verdict {
    let Some((expected, found)) = taken.first_difference(sent) else { return Ok(()) };
    require(sent.is_record() || taken.is_record())?;
    let found = match found {
        Some(leaf) if leaf.offset != expected.offset => format!("{leaf} from byte {}", leaf.offset),
        Some(leaf) => leaf.to_string(),
        None => "padding".to_owned(),
    };
    Err(format!("byte {} should start {expected}, but there is {found}", expected.offset))
}

fn sizes(sent: &Data, taken: &Data) -> Verdict {
    match (&sent.kind, &taken.kind) {
        _ if sent.size == taken.size => Ok(()),
        (Kind::Record(_), _) | (_, Kind::Record(_)) => {
            Err(format!("one has {} bytes, the other {}", sent.size, taken.size))
        }
        _ => require(false),
    }
}
