//! Which heap allocations are temporaries.
//!
//! One is if every path from it frees that very value before the function returns or allocates it
//! again. Nothing else can then own the memory, wherever its address was copied to.

use firabi_ir::{Block, Body, Op, OpId, OpKind, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::origin_while;

pub struct Temporaries {
    allocations: FxHashSet<OpId>,
    /// By `fir.freemem`: the allocation that it frees.
    freed: FxHashMap<OpId, OpId>,
}

impl Temporaries {
    /// For a body whose control flow is all branches.
    pub fn of(body: &Body) -> Self {
        let freed: FxHashMap<_, _> = (body.walk(Body::ROOT).into_iter())
            .filter(|&id| body[id].kind == OpKind::FreeMem)
            .filter_map(|id| {
                Some((id, allocation_of(body, body[id].view::<view::Free>().address)?))
            })
            .collect();
        let ever_freed: FxHashSet<_> = freed.values().collect();
        let mut allocations = FxHashSet::default();
        for &block in body.blocks(Body::ROOT) {
            for (at, id) in body.ops(block).iter().enumerate() {
                if ever_freed.contains(id) && is_always_freed(body, block, at, &freed) {
                    allocations.insert(*id);
                }
            }
        }
        Self { allocations, freed }
    }

    pub fn contains(&self, allocation: OpId) -> bool {
        self.allocations.contains(&allocation)
    }

    /// The temporary that an operation frees.
    pub fn freed_by(&self, op: OpId) -> Option<OpId> {
        self.freed.get(&op).copied().filter(|&allocation| self.contains(allocation))
    }
}

/// The allocation that `address` is the start of.
fn allocation_of(body: &Body, address: Value) -> Option<OpId> {
    let keeps_start = |op: &Op, _| match op.kind {
        OpKind::Embox => op.view::<view::Embox>().slice.is_none(),
        OpKind::Rebox => op.view::<view::Rebox>().slice.is_none(),
        kind => kind != OpKind::VolatileCast,
    };
    let id = body.definer(origin_while(body, address, keeps_start), OpKind::AllocMem)?;
    (!body[id].attrs.or_empty(key::MUST_BE_HEAP)).then_some(id)
}

/// For the allocation at position `at` of `block`.
fn is_always_freed(body: &Body, block: Block, at: usize, freed: &FxHashMap<OpId, OpId>) -> bool {
    let allocation = body.ops(block)[at];
    let mut seen = FxHashSet::default();
    let mut pending = vec![&body.ops(block)[at + 1..]];
    while let Some(ops) = pending.pop() {
        for id in ops.iter().take_while(|&id| freed.get(id) != Some(&allocation)) {
            if *id == allocation || body[*id].kind.is_return() {
                return false;
            }
            let unseen = body[*id].successors.iter().filter(|edge| seen.insert(edge.block));
            pending.extend(unseen.map(|edge| body.ops(edge.block)));
        }
    }
    true
}
