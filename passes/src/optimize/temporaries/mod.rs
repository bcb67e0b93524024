//! Passes that save trips to memory in array statements: they remove flang's temporaries, and fuse loops.
//! `docs/loops.md` says why they are sound.

pub mod assigned;
mod elementwise;
pub mod forwarded;
pub mod fusion;
mod sweep;

use firabi_ir::{Block, Body, Function, OpId, OpKind, Region};

use crate::analysis::overlap::is_temporary;

/// The longest code that is looked at for one temporary.
const MOST_OPS: usize = 600;

fn has_candidates(function: &Function) -> bool {
    function.body.all_ops().any(|op| op.kind == OpKind::AllocMem && is_temporary(op))
        && !crate::float::is_strict(function)
}

fn all_blocks(body: &Body) -> impl Iterator<Item = (Region, Block)> {
    let nested = body.walk(Body::ROOT).into_iter().flat_map(|id| body[id].regions.clone());
    nested
        .chain([Body::ROOT])
        .flat_map(|region| body.blocks(region).iter().map(move |&it| (region, it)))
}

/// Whether an operation costs about as little as a store and a load.
fn is_cheap(body: &Body, id: OpId) -> bool {
    use OpKind as K;
    let op = &body[id];
    let gives_number = op.results.iter().any(|&it| body.ty(it).is_number());
    op.regions.is_empty()
        && (!gives_number
            || matches!(op.kind, K::Constant | K::Load | K::Convert | K::NoReassoc | K::Select)
            || matches!(op.kind, K::AddF | K::SubF | K::MulF | K::NegF | K::AbsF | K::CmpF)
            || matches!(
                op.kind,
                K::AddI | K::SubI | K::MulI | K::CmpI | K::AndI | K::OrI | K::XorI
            ))
}
