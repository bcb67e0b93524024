//! Arguments of another type that old programs pass on purpose, or with no harm.

use firabi_abi::{Endianness, Target};

use super::contracts::Nature;
use super::data::{Class, Data};
use super::findings::Kind;
use super::side::{Extent, Pointee, Shape, Slot};

/// The warning that takes the place of an error about the types, and what to add to its message.
type Excuse = (Kind, &'static str);

const CONSTANT_ARRIVES: Excuse =
    (Kind::IntegerWidth, ", though this constant arrives on this target");

/// `is_procedure` tells whether the project has an external procedure of some name.
pub(super) fn excuse(
    sent: &Slot,
    taken: &Slot,
    target: &Target,
    is_procedure: &dyn Fn(&str) -> bool,
) -> Option<Excuse> {
    let fits = |from: &Data, to: &Data| {
        let is_small = |value: i128| to.size < from.size && value >> (8 * to.size - 1) == 0;
        to.is_scalar(Class::Integer) && to.size > 0 && sent.given.value.is_some_and(is_small)
    };
    match (&sent.shape, &taken.shape) {
        (Shape::Value(from), Shape::Value(to)) => {
            (fits(from, to) && sent.travel.is_in_one_register()).then_some(CONSTANT_ARRIVES)
        }
        // The name of a procedure that lacks `EXTERNAL` is such a variable too.
        (Shape::Address(Pointee::Elements(from, Extent::One)), Shape::Address(Pointee::Code)) => {
            let is_idle = sent.given.unset_name.is_some_and(|name| !is_procedure(name));
            let why = "; an unset variable seems to stand in for an unused procedure";
            (is_idle && !from.is_scalar(Class::Pointer)).then_some((Kind::PlaceholderArgument, why))
        }
        (Shape::Address(Pointee::Elements(from, _)), Shape::Address(Pointee::Elements(to, _)))
            if fits(from, to) && target.endianness() == Endianness::Little =>
        {
            Some(CONSTANT_ARRIVES)
        }
        (
            Shape::Address(Pointee::Elements(from, extent)),
            Shape::Address(Pointee::Elements(to, Extent::Any)),
        ) => {
            let (given, demands) = (&sent.given, &taken.demands);
            let is_real = from.leaf_at(0).is_some_and(|it| matches!(it.class, Class::Real(_)));
            let is_text =
                from.size == 1 && *extent == Extent::Any && given.nature != Nature::Variable;
            let holds_integers = is_real && to.is_scalar(Class::Integer) && to.size <= from.size;
            match () {
                () if demands.is_buffer => Some((Kind::ReusedStorage, ", which takes it as bytes")),
                () if !demands.is_array => None,
                () if is_text && to.is_scalar(Class::Integer) => {
                    Some((Kind::ReusedStorage, "; it seems to be Hollerith text"))
                }
                () if *extent == Extent::One && given.is_repeated => Some((
                    Kind::PlaceholderArgument,
                    "; one variable seems to stand in for unused arrays",
                )),
                () => (holds_integers && (given.is_element || given.is_repeated))
                    .then_some((Kind::ReusedStorage, "; it seems to be work space")),
            }
        }
        _ => None,
    }
}
