//! The operations that may run.
//!
//! Code for several kinds chooses with `if (wp == 8)`, and the calls in the other branch do not fit.

use std::collections::HashSet;

use firabi_ir::{Body, Op, OpId, OpKind, Region, Value, view};
use firabi_passes::origin::unconverted;

/// In the order of the source.
pub(super) fn ops(body: &Body) -> impl Iterator<Item = &Op> {
    let mut reached = HashSet::<OpId>::new();
    let entry = |region: Region| body.blocks(region).first().copied();
    let mut blocks: Vec<_> = body.entry().into_iter().collect();
    while let Some(block) = blocks.pop() {
        for &id in body.ops(block) {
            if !reached.insert(id) {
                break;
            }
            let op = &body[id];
            let regions = op.regions.iter().map(|&region| entry(region));
            let ways = regions.chain(op.successors.iter().map(|it| Some(it.block))).enumerate();
            let chosen = choice(body, op);
            blocks
                .extend(ways.filter(|it| chosen.is_none_or(|at| at == it.0)).filter_map(|it| it.1));
        }
    }
    body.walk(Body::ROOT).into_iter().filter(move |id| reached.contains(id)).map(|id| &body[id])
}

/// Which region or successor a constant selects.
fn choice(body: &Body, op: &Op) -> Option<usize> {
    let constant = |value: Value| body.constant_int(unconverted(body, value));
    let branch = |condition| Some(usize::from(constant(condition)? == 0));
    match op.kind {
        OpKind::If => branch(op.view::<view::If>().condition),
        OpKind::CondBranch => branch(op.view::<view::CondBranch>().condition),
        OpKind::SelectCase => {
            let (selector, cases) =
                (constant(op.view::<view::SelectCase>().selector)?, op.cases()?);
            for (at, (tag, values)) in cases.iter().enumerate() {
                let (Some(&low), Some(&high)) = (values.first(), values.last()) else { continue };
                let is_above = *tag == Some("upper") || constant(low)? <= selector;
                if is_above && (*tag == Some("lower") || selector <= constant(high)?) {
                    return Some(at);
                }
            }
            cases.iter().position(|(tag, _)| tag.is_none())
        }
        _ => None,
    }
}
