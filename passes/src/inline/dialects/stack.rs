//! Keeps an inlined call from holding on to stack after it ends, however often it runs.

use firabi_ir::view::View;
use firabi_ir::{Block, Body, Builder, Location, Op, OpId, OpKind, Region, Type, Value, view};
use rustc_hash::FxHashSet;

use crate::analysis::allocations::{fixed_slot_type, grows_stack};
use crate::analysis::origin::before_conversion;
use crate::build::slots::mark_lifetime;
use crate::context::InlinedBlocks;
use crate::inline::splice::return_of;

/// Fixed slots are hoisted and get lifetime markers. The rest is freed by a stack restore.
pub fn confine(blocks: &mut InlinedBlocks, location: Location) {
    let (body, region) = (&mut *blocks.body, blocks.region);
    let ops = body.walk(region);
    let needs_restore = ops.iter().any(|&op| grows_stack(&body[op]));
    let marked: FxHashSet<_> = ops.iter().filter_map(|&op| marked_slot(body, &body[op])).collect();
    let mut slots = Vec::new();
    take_fixed_slots(body, region, &mut slots);
    let unmarked = slots.iter().map(|&slot| body[slot].result());
    let unmarked: Vec<_> = unmarked.filter(|slot| !marked.contains(slot)).collect();

    let entry = body.blocks(region)[0];
    let (saved, live) = body.prepend(entry, location, |b| {
        let saved = needs_restore.then(|| b.op(OpKind::StackSave, &[], Type::POINTER));
        let start = |&slot| mark_lifetime(b, OpKind::LifetimeStart, slot);
        (saved, unmarked.iter().map(start).collect::<Vec<_>>())
    });
    for block in body.blocks(region).to_vec() {
        before_return(body, region, block, |b| {
            let ends = live
                .iter()
                .map(|&address| view::Lifetime { address }.build_as(OpKind::LifetimeEnd));
            let restore = saved.map(|saved| view::StackRestore { saved }.build());
            ends.chain(restore).for_each(|op| _ = b.push(op, &[]));
        });
    }
    slots.into_iter().for_each(|slot| blocks.hoist(slot));
}

/// A slot that came from an earlier inlining has its own, shorter lifetime.
fn marked_slot(body: &Body, op: &Op) -> Option<Value> {
    (op.kind == OpKind::LifetimeStart)
        .then(|| before_conversion(body, op.view::<view::Lifetime>().address))
}

fn take_fixed_slots(body: &mut Body, region: Region, slots: &mut Vec<OpId>) {
    for block in body.blocks(region).to_vec() {
        for op in std::mem::take(body.ops_mut(block)) {
            if fixed_slot_type(&body[op]).is_some() {
                slots.push(op);
                continue;
            }
            body.ops_mut(block).push(op);
            if body[op].kind.nesting().is_some_and(|it| !it.is_allocation_scope) {
                for nested in body[op].regions.clone() {
                    firabi_ir::recurse(|| take_fixed_slots(body, nested, slots));
                }
            }
        }
    }
}

fn before_return(body: &mut Body, region: Region, block: Block, build: impl FnOnce(&mut Builder)) {
    let Some(end) = return_of(body, block) else { return };
    body.ops_mut(block).pop();
    let location = body[end].location;
    let mut b = Builder::new(body, region, block, location);
    build(&mut b);
    b.place(end);
}
