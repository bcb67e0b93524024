//! `loop-nests`: runs several iterations of an outer loop side by side, where none touches what another
//! writes. `docs/loops.md` says why that is sound.
//!
//! With many at once, the outer loop has in effect become the innermost, over a tile. With four, it has
//! been unrolled and jammed. `nest.rs` reads the loop, `dependences.rs` tests it, and `writer.rs` rewrites it.

mod dependences;
pub mod directives;
pub mod independent;
pub(super) mod nest;
pub mod products;
mod writer;

use firabi_ir::{Body, Module, OpId, OpKind, Region, Result, Rewrite};
use rustc_hash::FxHashMap;

use crate::analysis::overlap::Overlap;
use crate::analysis::recursion::may_recurse;
use crate::build;
use crate::build::callees::for_each_caller;
use crate::context::Context;
use nest::{Access, Nest, Stride};
use writer::{JAMMED, Plan};

pub const NAME: &str = "loop-nests";

/// Each adds code and stack.
const MOST_IN_A_FUNCTION: usize = 16;
/// The stack for the values that the iterations of a block keep: usually, and where there may be recursion.
const MOST_BYTES: u64 = 4 << 10;
const MOST_RECURSIVE_BYTES: u64 = 64;
/// More than this would not fit in the registers four times.
const MOST_JAMMED_ACCESSES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The outer loop steps down columns, and the inner ones along rows or through a sum.
    Interchange,
    /// Each addition in the inner loop waits for the one before.
    Jam,
    /// Every outer iteration updates the same elements, so four can share each load and store.
    Accumulate,
    /// An innermost loop reads an element of the array that it writes, and LLVM cannot tell them apart.
    Hoist,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    let recursive = may_recurse(module);
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(|kind| kind == OpKind::DoLoop)
            || crate::float::is_strict(function)
        {
            return Ok(());
        }
        let mut plans = FxHashMap::default();
        choose(&function.body, &Overlap::new(function), context, Body::ROOT, &mut plans);
        if plans.is_empty() {
            return Ok(());
        }
        let is_recursive = recursive.contains(&function.name);
        let mut room = if is_recursive { MOST_RECURSIVE_BYTES } else { MOST_BYTES };
        function.body.rewrite(|b, id| {
            let Some(plan) = plans.get(&id) else { return Ok(Rewrite::Keep) };
            let bytes = plan.bytes_for_each(b.body, context.layouts);
            let Some(size) = plan.block_size(bytes, room) else { return Ok(Rewrite::Keep) };
            room -= if is_recursive { size * bytes } else { 0 };
            context.remark(
                b.body[id].location,
                NAME,
                match plan.purpose {
                    Purpose::Interchange => "moved this loop inside those that it holds",
                    Purpose::Jam => "unrolled this loop and jammed the copies of its inner loop",
                    Purpose::Accumulate => "updates each element for four iterations at once",
                    Purpose::Hoist => "took the reads that this loop never overwrites out of it",
                },
            );
            let results = build::write(b, callees, |c| plan.write(c, size as i64));
            Ok(b.replace(id, &results))
        })
    })
}

/// The outermost loop that gains is taken, and then none inside it.
fn choose(
    body: &Body,
    overlap: &Overlap,
    context: &Context,
    region: Region,
    plans: &mut FxHashMap<OpId, Plan>,
) {
    for &block in body.blocks(region) {
        let ops = body.ops(block);
        for (at, &id) in ops.iter().enumerate() {
            if plans.len() == MOST_IN_A_FUNCTION {
                return;
            }
            let plan = Nest::of(body, overlap, id, &ops[..at]).and_then(|nest| {
                if context.options.copies_loops && accumulates(&nest) {
                    let is_legal = dependences::stay_at_one_inner_index(&nest);
                    return is_legal.then(|| Plan::new(&nest, Purpose::Accumulate))?;
                }
                let purpose = purpose(&nest)?;
                let plan = dependences::are_absent(&nest).then(|| Plan::new(&nest, purpose))??;
                let is_compact = purpose == Purpose::Jam && !context.options.copies_loops;
                Some(if is_compact { plan.with_compact_sums(&nest) } else { plan })
            });
            match plan {
                Some(plan) => _ = plans.insert(id, plan),
                None => body[id].regions.iter().for_each(|&it| {
                    firabi_ir::recurse(|| choose(body, overlap, context, it, plans))
                }),
            }
        }
    }
}

/// Whether the nest is like `y(i) = y(i) + a(i, j) * x(j)`, in a long inner loop that LLVM can vectorise.
fn accumulates(nest: &Nest) -> bool {
    let &[inner] = &nest.loops[..] else { return false };
    let elements: Vec<_> =
        nest.accesses.iter().filter(|it| it.innermost == inner && it.element.is_some()).collect();
    let writes = || elements.iter().filter(|it| it.writes);
    let is_updated = |it: &&Access| {
        nest.stride(it, nest.outer) == Stride::Still && nest.stride(it, inner) == Stride::Adjacent
    };
    let is_simple = |it: &&Access| {
        let is_written =
            writes().any(|write| nest.canonical(write.address) == nest.canonical(it.address));
        nest.stride(it, inner) != Stride::Leap
            && (is_written || nest.reads_unwritten(&nest.body[it.op]))
    };
    !nest.is_short(inner)
        && nest.span(nest.outer).is_none_or(|span| span >= i128::from(JAMMED) - 1)
        && elements.len() <= MOST_JAMMED_ACCESSES
        && !nest.would_repeat_work(inner)
        && nest::ops_of(nest.body, nest.body[inner].regions[0])
            .iter()
            .all(|&it| nest.body[it].regions.is_empty())
        && writes().next().is_some()
        && writes().all(is_updated)
        && elements.iter().all(is_simple)
}

fn purpose(nest: &Nest) -> Option<Purpose> {
    let is_short = |id: OpId| nest.is_short(id);
    if is_short(nest.outer) {
        return None;
    }
    let leaves: Vec<_> = nest.leaves().filter(|&it| !is_short(it)).collect();
    if nest.loops.is_empty() {
        return dependences::spares_a_read(nest).then_some(Purpose::Hoist);
    }
    let accesses = |leaf| nest.accesses.iter().filter(move |it| it.innermost == leaf);
    let leaps = |along: &dyn Fn(OpId) -> OpId| {
        let count = |&leaf: &OpId| {
            accesses(leaf).filter(|it| nest.stride(it, along(leaf)) == Stride::Leap).count()
        };
        leaves.iter().map(count).sum::<usize>()
    };
    // An inner loop whose sum keeps its order cannot be vectorised well, and the outer one can.
    let has_ordered_sum = leaves.iter().any(|&leaf| nest.has_ordered_sum(leaf));
    if leaps(&|_| nest.outer) == 0
        && (leaps(&|leaf| leaf) > 0 || has_ordered_sum)
        && nest.leaves().all(|it| !nest.would_repeat_work(it))
    {
        return Some(Purpose::Interchange);
    }
    let is_small =
        nest.accesses.iter().filter(|it| it.element.is_some()).count() <= MOST_JAMMED_ACCESSES;
    let is_shallow = nest.loops.len() == leaves.len();
    (is_small && is_shallow && has_ordered_sum).then_some(Purpose::Jam)
}
