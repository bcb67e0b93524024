//! Whether two values are computed alike from the same things.

use firabi_ir::{Body, Definition, OpId, OpKind, Value};
use rustc_hash::FxHashSet;

use super::effects::is_pure;

/// Larger expressions are taken to differ, so that the work stays bounded.
const MOST_PAIRS: usize = 200;

/// `given` are pairs that are known to be equal. `see_the_same` says whether two loads of one address do.
pub fn are_same(
    body: &Body,
    values: (Value, Value),
    given: &[(Value, Value)],
    see_the_same: &dyn Fn(OpId, OpId) -> bool,
) -> bool {
    let (mut pending, mut seen) = (vec![values], given.iter().copied().collect::<FxHashSet<_>>());
    while let Some((one, other)) = pending.pop() {
        if one == other || !seen.insert((one, other)) {
            continue;
        }
        let (Definition::Result(first), Definition::Result(second)) =
            (body.definition(one), body.definition(other))
        else {
            return false;
        };
        let (a, b) = (&body[first], &body[second]);
        let is_alike = (a.kind, &a.attrs, a.operands.len(), body.ty(one))
            == (b.kind, &b.attrs, b.operands.len(), body.ty(other))
            && a.results.iter().zip(&b.results).any(|it| it == (&one, &other));
        if !is_alike
            || seen.len() > MOST_PAIRS
            || !(is_pure(a) || a.kind == OpKind::Load && see_the_same(first, second))
        {
            return false;
        }
        pending.extend(a.uses().zip(b.uses()));
    }
    true
}
