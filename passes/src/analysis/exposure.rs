//! Which arguments a pointer could come to be associated with, while their function runs.
//!
//! A dummy that is no target can still be reached: by `loc`, or by an inlined callee whose own dummy is
//! a target. Either way the address has to leave the values that [`Provenance`] follows. So every use
//! of it exposes the argument, except those known to keep nothing.

use firabi_ir::{Body, Function, Op, OpId, OpKind, Value, key};
use rustc_hash::FxHashSet;

use super::effects::Access;
use super::provenance::{Provenance, Storage};

/// Their positions. `ops` are all of the region that `provenance` is for, which is the code of `function`.
pub fn exposed_arguments(
    function: &Function,
    body: &Body,
    ops: &[OpId],
    provenance: &Provenance,
) -> FxHashSet<usize> {
    let stated =
        function.argument_attrs().iter().enumerate().filter(|it| it.1.holds(key::IS_EXPOSED));
    let mut exposed: FxHashSet<_> = stated.map(|(at, _)| at).collect();
    let mut follow = |used: Value, into: Option<Value>| {
        if let storage @ Storage::Argument(at) = provenance.of(used)
            && into.is_none_or(|result| provenance.of(result) != storage)
        {
            exposed.insert(at);
        }
    };
    let mut branch_ends = FxHashSet::default();
    for op in ops.iter().map(|&op| &body[op]).filter(|op| op.kind == OpKind::If) {
        let blocks = op.regions.iter().flat_map(|&region| body.blocks(region));
        for &end in blocks.filter_map(|&block| body.ops(block).last()) {
            if body[end].kind == OpKind::Result {
                branch_ends.insert(end);
                let handed_on = body[end].operands.iter().zip(&op.results);
                handed_on.for_each(|(&used, &result)| follow(used, Some(result)));
            }
        }
    }
    for op in ops.iter().filter(|op| !branch_ends.contains(op)).map(|&op| &body[op]) {
        for used in possibly_kept(op) {
            follow(used, op.results.first().copied());
        }
    }
    exposed
}

/// The operands, except those that an operation only reads or writes through, or asks about.
fn possibly_kept(op: &Op) -> Vec<Value> {
    use OpKind as K;
    match op.kind {
        K::Prefetch
        | K::IsPresent
        | K::BoxDims
        | K::BoxElementSize
        | K::BoxRank
        | K::BoxCharLen => Vec::new(),
        _ => Access::of(op).map_or_else(|| op.uses().collect(), |it| Vec::from_iter(it.stored)),
    }
}
