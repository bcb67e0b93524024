//! Whether one iteration of the outer loop can touch memory that another writes.

use firabi_ir::{Value, view};

use super::nest::{Access, Nest};
use crate::analysis::linear::Linear;

/// When two accesses can be to the same place.
#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    Never,
    /// Only within one iteration of the outer loop.
    InOneIteration,
    /// Only at one index of the nest's only inner loop, which holds them both.
    AtOneInnerIndex,
    Anywhere,
}

pub fn are_absent(nest: &Nest) -> bool {
    meetings(nest).all(|it| matches!(it, Meeting::Never | Meeting::InOneIteration))
}

/// Whether it is enough that the outer iterations keep their order at each index of the inner loop.
pub fn stay_at_one_inner_index(nest: &Nest) -> bool {
    meetings(nest).all(|it| it != Meeting::Anywhere)
}

fn meetings(nest: &Nest) -> impl Iterator<Item = Meeting> {
    let writes = nest.accesses.iter().filter(|it| it.writes);
    writes.flat_map(move |write| nest.accesses.iter().map(move |other| meeting(nest, write, other)))
}

/// Whether nothing in the nest writes what this access reads.
pub fn is_never_overwritten(nest: &Nest, read: &Access) -> bool {
    nest.accesses
        .iter()
        .filter(|it| it.writes)
        .all(|write| meeting(nest, write, read) == Meeting::Never)
}

/// Whether one element is read throughout, and only its subscripts show that it is not written.
pub fn spares_a_read(nest: &Nest) -> bool {
    let mut reads = nest.accesses.iter().filter(|it| !it.writes && it.element.is_some());
    reads.any(|read| {
        nest.is_invariant(read.address)
            && !nest.reads_unwritten(&nest.body[read.op])
            && is_never_overwritten(nest, read)
    })
}

fn meeting(nest: &Nest, write: &Access, other: &Access) -> Meeting {
    // Each iteration gets its own copy of a scalar.
    if write.element.is_none() && write.address == other.address {
        return Meeting::InOneIteration;
    }
    if nest.overlap.are_apart(nest.body, write.address, other.address) {
        return Meeting::Never;
    }
    let Some(pairs) = subscripts_of_one_array(nest, write, other) else { return Meeting::Anywhere };
    let index = nest.index(nest.outer);
    let is_fixed = |it: &Linear| it.values().all(|value| nest.is_invariant(value));
    // `j + offset`, where the offset does not change.
    let offset = |it: &Linear| {
        Some(it.clone().without(index)).filter(|rest| it.factor(index) == 1 && is_fixed(rest))
    };
    // The one index at which a moving subscript equals a fixed one.
    let crossing = |moving: &Linear, fixed: &Linear| {
        Some(fixed.clone().plus(&offset(moving)?, -1)).filter(|_| is_fixed(fixed))
    };

    let view::DoLoop { first, last, .. } = nest.body[nest.outer].view();
    let is_outside = |at: Linear| {
        let distance = |bound: Value| nest.linear(bound).plus(&at, -1).as_constant();
        distance(first).is_some_and(|it| it > 0) || distance(last).is_some_and(|it| it < 0)
    };
    let differs = |(a, b): &(Linear, Linear)| {
        is_fixed(a) && a.clone().plus(b, -1).as_constant().is_some_and(|it| it != 0)
            || crossing(a, b).or_else(|| crossing(b, a)).is_some_and(is_outside)
    };
    let follow = |index: Value| {
        pairs.iter().any(|(a, b)| {
            a == b && a.factor(index).abs() == 1 && is_fixed(&a.clone().without(index))
        })
    };
    // As in `a(j, i)` and `a(i, j)`, which meet only where both have `j` equal to `i`.
    let mut of_write = pairs.iter().filter_map(|(a, b)| crossing(a, b));
    let is_mirrored =
        of_write.any(|at| pairs.iter().any(|(a, b)| crossing(b, a).as_ref() == Some(&at)));
    if pairs.iter().any(differs) {
        Meeting::Never
    } else if follow(index) || is_mirrored {
        Meeting::InOneIteration
    } else if nest.loops == [write.innermost]
        && other.innermost == write.innermost
        && follow(nest.index(write.innermost))
    {
        Meeting::AtOneInnerIndex
    } else {
        Meeting::Anywhere
    }
}

/// The two subscripts of each dimension, if different subscripts mean different elements.
fn subscripts_of_one_array(
    nest: &Nest,
    one: &Access,
    other: &Access,
) -> Option<Vec<(Linear, Linear)>> {
    let [a, b]: [view::ArrayCoor; 2] =
        [nest.body[one.element?].view(), nest.body[other.element?].view()];
    let is_same =
        |a: Value, b: Value| nest.is_invariant(a) && nest.canonical(a) == nest.canonical(b);
    let has_same =
        |a: Option<Value>, b: Option<Value>| a.zip(b).map_or(a == b, |(a, b)| is_same(a, b));
    let is_one =
        is_same(a.base, b.base) && has_same(a.shape, b.shape) && a.slice.or(b.slice).is_none();
    let pairs = a.indices.iter().zip(b.indices).map(|(&a, &b)| (nest.linear(a), nest.linear(b)));
    (is_one && a.indices.len() == b.indices.len()).then(|| pairs.collect())
}
