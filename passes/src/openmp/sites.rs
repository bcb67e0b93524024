//! What the lowering of a directive needs to know of the code around it.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::openmp::Cancelled;
use firabi_ir::{Body, Clause, Op, OpId, OpKind, Region, Type, Value, key, view};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct Site {
    /// The nearest construct around it.
    pub enclosing: Option<OpKind>,
    /// Whether the `parallel` that it binds to may be cancelled.
    pub may_be_cancelled: bool,
    /// Whether the end of its `parallel` can do for its own barrier.
    pub ends_team: bool,
    /// flang makes the copies for `sections` itself, just before. Whether one takes its shape or its
    /// allocation from the original, which the last section may be changing for `lastprivate`.
    pub follows_shaped_copies: bool,
}

/// For each directive but those that are parts of another.
pub fn of(body: &Body) -> FxHashMap<OpId, Site> {
    let mut sites = FxHashMap::default();
    collect(body, Body::ROOT, None, Site::default(), &mut sites);
    sites
}

fn collect(
    body: &Body,
    region: Region,
    parent: Option<&Op>,
    outer: Site,
    sites: &mut FxHashMap<OpId, Site>,
) {
    let is_part = parent.is_some_and(|op| {
        op.kind.wraps_loop() || matches!(op.kind, OpKind::OmpSections | OpKind::OmpAtomicCapture)
    });
    for &block in body.blocks(region) {
        for (at, &id) in body.ops(block).iter().enumerate() {
            let (op, mut inner) = (&body[id], outer);
            if op.kind.is_openmp() {
                let next = body.ops(block).get(at + 1).map(|&next| body[next].kind);
                let ends_team = next == Some(OpKind::OmpTerminator)
                    && parent.is_some_and(|team| has_nothing_to_keep_alive(body, team));
                let earlier = body.ops(block)[..at].iter().rev().map(|&earlier| &body[earlier]);
                let follows_shaped_copies = op.kind == OpKind::OmpSections
                    && (earlier.take_while(|it| !super::is_directive(it.kind)))
                        .any(|it| declares_shaped_copy(body, it));
                sites.extend(
                    (!is_part).then_some((id, Site { ends_team, follows_shaped_copies, ..outer })),
                );
                inner.enclosing = Some(op.kind);
            }
            if op.kind.nesting().is_some_and(|it| it.on_other_threads) {
                inner.may_be_cancelled =
                    op.kind == OpKind::OmpParallel && is_cancellable(body, op.regions[0]);
            }
            for &nested in &op.regions {
                firabi_ir::recurse(|| collect(body, nested, Some(op), inner, sites));
            }
        }
    }
}

fn declares_shaped_copy(body: &Body, op: &Op) -> bool {
    op.try_view().is_some_and(|view::Declare { address, .. }| {
        let ty = body.ty(address).pointee().unwrap_or(Type::NONE);
        body.defined_as(address, OpKind::Alloca)
            .is_some_and(|slot| slot.attrs.holds(key::IS_PRIVATE_SLOT))
            && (ty.is_box() || ty.element().record().is_some())
    })
}

/// A thread that skips a barrier goes on to destroy its copies and to update the originals of its
/// reductions. Tasks may still use the copies, and other threads may point to them.
fn has_nothing_to_keep_alive(body: &Body, team: &Op) -> bool {
    let is_plain = |&variable: &Value| {
        let is_target = |it: view::Declare| it.flags.contains(VariableFlags::TARGET);
        body.ty(variable).pointee().is_some_and(Type::is_number)
            && !body.made_by(variable).is_none_or(is_target)
    };
    let privates = team.clause(Clause::Private);
    team.kind == OpKind::OmpParallel
        && team.clause(Clause::Reduction).is_empty()
        && (privates.is_empty()
            || privates.iter().all(is_plain) && !may_make_tasks(body, team.regions[0]))
}

pub fn may_make_tasks(body: &Body, region: Region) -> bool {
    use OpKind::{Call, Dispatch, OmpTask, OmpTaskLoop};
    body.walk(region)
        .into_iter()
        .any(|op| matches!(body[op].kind, Call | Dispatch | OmpTask | OmpTaskLoop))
}

fn is_cancellable(body: &Body, region: Region) -> bool {
    let mut ops =
        body.blocks(region).iter().flat_map(|&block| body.ops(block)).map(|&op| &body[op]);
    ops.any(|op| {
        op.attrs.read(key::CANCELLED) == Some(Cancelled::Parallel)
            || op.kind != OpKind::OmpParallel
                && op
                    .regions
                    .iter()
                    .any(|&nested| firabi_ir::recurse(|| is_cancellable(body, nested)))
    })
}
