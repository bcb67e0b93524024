//! `cancel`, and the barriers at which threads learn of it.

use firabi_ir::openmp::Cancelled;
use firabi_ir::{Builder, Clause, Op, OpKind, Region, Rewrite, Successor, Type, key};
use rustc_hash::FxHashSet;

use super::{Lowering, support};
use crate::build::{Term, leaves_region};
use crate::lower::control_flow;

pub fn barrier(c: &Lowering, is_explicit: bool) {
    match c.site.may_be_cancelled {
        true => cancellable_barrier(c),
        false => _ = support::BARRIER.call_on_thread(c, &[c.flag(is_explicit)]),
    }
}

/// A barrier that ends any cancellation, and leaves the `parallel` if that is what was cancelled.
fn cancellable_barrier(c: &Lowering) {
    let is_over = support::CANCELLABLE_BARRIER.test(c, &[support::thread(c)]);
    if c.site.may_be_cancelled {
        c.push(exit(is_over, Cancelled::Parallel).marked(key::NO_WAIT), &[]);
    }
}

/// The barrier at the end of a construct that shares out work.
pub fn closing_barrier(c: &Lowering, op: &Op, is_cancellable: bool) {
    if is_cancellable {
        cancellable_barrier(c);
    } else if !op.attrs.holds(key::NO_WAIT) && (!c.site.ends_team || c.site.may_be_cancelled) {
        barrier(c, false);
    }
}

/// Stands for a jump to the end of a construct, until that is lowered. With `nowait`, the thread has
/// already met the others.
fn exit(condition: Term, construct: Cancelled) -> Op {
    Op::directive(OpKind::OmpCancel, &[(Clause::If, &[condition.value])])
        .having(key::CANCELLED, construct)
}

/// Writes the code of a construct. If that may be cancelled, it gives whether a thread has left early:
/// for a `parallel`, only if it has left from a barrier.
pub fn cancellable<'c>(
    c: &'c Lowering,
    construct: Cancelled,
    build: impl FnOnce(),
) -> Option<Term<'c>> {
    let (region, _) = c.region_ending(OpKind::OmpYield, &[], |_| {
        build();
        Vec::new()
    });
    let code = match construct {
        Cancelled::Parallel => 1,
        Cancelled::Loop => 2,
        Cancelled::Sections => 3,
        Cancelled::TaskGroup => 4,
    };
    let mut has_exits = false;
    let is_wanted = |kind| matches!(kind, OpKind::OmpCancel | OpKind::OmpCancellationPoint);
    c.edit(region, &is_wanted, &mut |op| {
        (op.attrs.read(key::CANCELLED) == Some(construct)).then_some(())?;
        has_exits = true;
        (!op.attrs.holds(key::NO_WAIT)).then_some(())?;
        let code = c.int(code, Type::I32);
        let cancel = || support::CANCEL.test(c, &[support::thread(c), code]);
        let look = || support::IS_CANCELLED.test(c, &[code]);
        let leaves = match op.clause_value(Clause::If) {
            Some(condition) => c.choose(c.term(condition), cancel, look),
            None if op.kind == OpKind::OmpCancel => cancel(),
            None => look(),
        };
        c.push(exit(leaves, construct), &[]);
        Some(Vec::new())
    });
    if has_exits && let Err(obstacle) = c.build(|b| make_exits(b, region, construct)) {
        c.refuse(obstacle.message);
    }
    c.splice(region, &[]).pop()
}

/// Turns each [`exit`] into a branch, and so the loops and conditionals around it too.
fn make_exits(b: &mut Builder, region: Region, construct: Cancelled) -> firabi_ir::Result<()> {
    let (end, mut broken) = (b.body.new_block(&[Type::I1]), FxHashSet::default());
    b.body.rewrite_in(region, |b, id| {
        let op = &b.body[id];
        if op.attrs.read(key::CANCELLED) == Some(construct)
            && let Some(leaves) = op.clause_value(Clause::If)
        {
            let is_told = construct != Cancelled::Parallel || op.attrs.holds(key::NO_WAIT);
            let told = b.int(is_told.into(), Type::I1);
            control_flow::leave_if(b, leaves, Successor::new(end, &[told]));
        } else if op.regions.iter().any(|nested| broken.contains(nested)) {
            let obstacle = op.kind.name();
            if control_flow::flatten_op(b, id) == Rewrite::Keep {
                return Err(b.location.error(format!("`cancel` cannot leave a `{obstacle}`")));
            }
        } else if b.region() == region && leaves_region(op) {
            let told = b.int(0, Type::I1);
            b.branch(end, &[told]);
        } else {
            return Ok(Rewrite::Keep);
        }
        broken.insert(b.region());
        Ok(Rewrite::Done)
    })?;
    let (told, location) = (b.body.arguments(end).to_vec(), b.location);
    let last = &mut Builder::new(b.body, region, end, location);
    last.start(end);
    last.push(Op::new(OpKind::OmpYield, &told), &[]);
    Ok(())
}
