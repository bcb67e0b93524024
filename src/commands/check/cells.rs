//! Checks that caller and callee agree on the location of each scalar, however they group and order
//! them.

use firabi_abi::{Location, Place, Target};

use super::data::Leaf;
use super::shapes;
use super::side::{Purpose, Shape, Slot};

/// Where one byte of a value is passed.
#[derive(PartialEq)]
enum Spot {
    /// With the byte's position among those that the register holds.
    Register(String, u64),
    Stack(u64),
    Behind(Place),
}

fn spot(location: &Location, offset: u64) -> Option<Spot> {
    let parts = match location {
        Location::Behind(place) => return Some(Spot::Behind(place.clone())),
        Location::Parts(parts) => parts,
    };
    let part = parts.iter().find(|it| (it.offset..it.offset + it.size).contains(&offset))?;
    Some(match &part.place {
        Place::Register(name) => Spot::Register(name.clone(), offset - part.offset),
        Place::Stack(start) => Spot::Stack(start + offset - part.offset),
    })
}

struct Cell<'a> {
    spot: Spot,
    slot: &'a Slot,
    /// `None` for an address, whether it is the argument itself or points to a copy of it.
    leaf: Option<Leaf<'a>>,
}

fn cells(slots: &[Slot]) -> Option<Vec<Cell<'_>>> {
    let mut cells = Vec::new();
    for slot in slots {
        match (slot.travel.location.as_ref()?, &slot.shape) {
            (location @ Location::Parts(_), Shape::Value(data)) => {
                for offset in data.offsets() {
                    cells.push(Cell {
                        spot: spot(location, offset)?,
                        slot,
                        leaf: data.leaf_at(offset),
                    });
                }
            }
            (location, _) => cells.push(Cell { spot: spot(location, 0)?, slot, leaf: None }),
        }
    }
    Some(cells)
}

/// Whether every value reaches a compatible parameter, and every parameter gets a value. That can
/// be true of lists that differ: a complex number on one side, and two reals on the other.
pub(super) fn all_arrive(sent: &[Slot], taken: &[Slot], target: &Target) -> bool {
    let (Some(sent), Some(taken)) = (cells(sent), cells(taken)) else { return false };
    let meets = |from: &Cell, to: &Cell| {
        let is_alike = match (from.leaf, to.leaf) {
            (Some(from), Some(to)) => from.is_like(&to) && from.size == to.size,
            (None, None) => shapes::compare(from.slot, to.slot, target).is_ok(),
            _ => false,
        };
        from.spot == to.spot && is_alike && from.slot.is_needed
    };
    let mut meant = sent.iter().filter(|from| from.slot.purpose != Purpose::Length);
    taken.iter().all(|to| sent.iter().any(|from| meets(from, to)))
        && meant.all(|from| taken.iter().any(|to| meets(from, to)))
}

/// Whether two values with the same bytes are in different places. False if that is not known.
pub(super) fn lie_apart(sent: &Slot, taken: &Slot) -> bool {
    let (Some(from), Some(to)) = (&sent.travel.location, &taken.travel.location) else {
        let in_memory = sent.travel.is_in_memory.zip(taken.travel.is_in_memory);
        return in_memory.is_some_and(|(from, to)| from != to);
    };
    let offsets = match &taken.shape {
        Shape::Value(data) => data.offsets(),
        Shape::Address(_) | Shape::Uncertain(_) => [0].into(),
    };
    offsets
        .into_iter()
        .any(|offset| spot(from, offset).zip(spot(to, offset)).is_some_and(|(a, b)| a != b))
}

/// Completes "it travels ...".
pub(super) fn describe(slot: &Slot) -> String {
    match (&slot.travel.location, slot.travel.is_in_memory) {
        (Some(Location::Behind(place)), _) => format!("in memory whose address is in {place}"),
        (Some(Location::Parts(parts)), _) => {
            let places: Vec<_> = parts.iter().map(|part| part.place.to_string()).collect();
            format!("in {}", places.join(", "))
        }
        (None, Some(true)) => "in memory".to_owned(),
        (None, _) => "directly".to_owned(),
    }
}
