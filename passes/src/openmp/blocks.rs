//! The constructs whose body is a plain block of code.

use firabi_ir::openmp::Cancelled;
use firabi_ir::{Clause, Name, Op, OpKind, Region, Type, Value, key};

use super::cancellation::{self, cancellable, closing_barrier};
use super::environment::{Environment, Partners, hoist_declarations, run_body};
use super::shares::{Schedule, share_out};
use super::{Lowering, support};
use crate::build::Term;

/// Writes a directive that `openmp-outlining` will finish, with the clauses that say how it is started.
pub fn spawn(
    c: &Lowering,
    kind: OpKind,
    clauses: &[(Clause, &[Value])],
    like: &Op,
    build: impl FnOnce(),
) {
    let mut op = Op::directive(kind, clauses);
    for kept in [key::PROC_BIND.name(), key::DEPENDENCES.name()] {
        op.attrs.extend(like.attrs.raw(kept).map(|value| (kept, value)));
    }
    let (region, _) = c.region_ending(OpKind::OmpTerminator, &[], |_| {
        build();
        Vec::new()
    });
    op.regions.push(region);
    c.push(op, &[]);
}

/// `parallel` and `teams`.
pub fn team(c: &Lowering, op: &Op) {
    use Clause::{If, NumTeamsLower, NumTeamsUpper, NumThreads, ThreadLimit};
    let clauses =
        [If, NumThreads, NumTeamsLower, NumTeamsUpper, ThreadLimit].map(|it| (it, op.clause(it)));
    spawn(c, op.kind, &clauses, op, || {
        let environment = Environment::new(c, op);
        if op.attrs.holds(key::PRIVATE_BARRIER) && op.kind == OpKind::OmpParallel {
            support::BARRIER.call_on_thread(c, &[c.flag(false)]);
        }
        hoist_declarations(c, op.regions[0], &[]);
        if let Some(has_met) =
            cancellable(c, Cancelled::Parallel, || _ = c.splice(op.regions[0], &[]))
        {
            c.when(!has_met, || _ = support::CANCELLABLE_BARRIER.call_on_thread(c, &[]));
        }
        environment.leave(c, Partners::All);
    });
}

/// For the reductions of a construct that shares out work.
pub fn team_partners(c: &Lowering) -> Partners {
    if c.site.may_be_cancelled { Partners::Some } else { Partners::All }
}

pub fn sections(c: &Lowering, op: &Op) {
    let environment = Environment::new(c, op);
    if op.attrs.holds(key::PRIVATE_BARRIER) || c.site.follows_shaped_copies {
        cancellation::barrier(c, false);
    }
    let (arguments, sections): (_, Vec<Region>) = c.read(|body| {
        let block = body.blocks(op.regions[0])[0];
        let sections = body.ops(block).iter().filter_map(|&section| body[section].regions.first());
        (c.terms(body.arguments(block)), sections.copied().collect())
    });
    let mut is_cancellable = false;
    share_out(c, Schedule::blocks(c), c.index(sections.len() as i64), |chunk| {
        let has_left = cancellable(c, Cancelled::Sections, || {
            for (at, &section) in (0..).zip(&sections) {
                let is_ours = !chunk.first.is_above(at) & !chunk.last.is_below(at);
                c.when(is_ours, || _ = c.splice(section, &arguments));
            }
        });
        is_cancellable = has_left.is_some();
        has_left
    });
    environment.leave(c, team_partners(c));
    closing_barrier(c, op, is_cancellable);
}

pub fn single(c: &Lowering, op: &Op) {
    let thread = support::thread(c);
    let is_chosen = support::ENTER_SINGLE.test(c, &[thread]);
    c.when(is_chosen, || {
        let environment = Environment::with_privates(c, op);
        run_body(c, op.regions[0]);
        environment.leave(c, Partners::Nobody);
        support::LEAVE_SINGLE.call(c, &[thread]);
    });
    let copied = op.clause(Clause::CopyPrivate);
    if copied.is_empty() || c.site.may_be_cancelled {
        closing_barrier(c, op, false);
    }
    for (&variable, copy) in copied.iter().zip(op.clause_symbols(Clause::CopyPrivate)) {
        support::BROADCAST.call(c, &[thread, c.term(variable), c.address_of(copy), is_chosen]);
    }
}

/// `masked` and `master`.
pub fn masked(c: &Lowering, op: &Op) {
    let (thread, filter) = (support::thread(c), integer(c, op, Clause::Filter));
    c.when(support::ENTER_MASKED.test(c, &[thread, filter]), || {
        c.splice(op.regions[0], &[]);
        support::LEAVE_MASKED.call(c, &[thread]);
    });
}

/// The value of a clause as libomp takes it, or zero.
pub fn integer<'c>(c: &'c crate::build::Code, op: &Op, clause: Clause) -> Term<'c> {
    let narrowed = |value| {
        c.term(value).index().min(i64::from(i32::MAX)).max(i64::from(i32::MIN)).to(Type::I32)
    };
    op.clause_value(clause).map_or_else(|| c.int(0, Type::I32), narrowed)
}

pub fn critical(c: &Lowering, op: &Op) {
    let name = op.attrs.read(key::CRITICAL_NAME);
    let hint = c.int(name.map_or(0, |name| c.facts.recipes.hint(name)).into(), Type::I32);
    let (thread, lock) = (support::thread(c), support::lock(c, name.map_or("", Name::as_str)));
    let was_free = support::ENTER_CRITICAL.ask(c, &[thread, lock, hint]);
    c.splice(op.regions[0], &[]);
    support::LEAVE_CRITICAL.call(c, &[thread, lock, was_free]);
}

/// LLVM keeps the order of a `simd` loop's iterations wherever it matters.
pub fn ordered(c: &Lowering, op: &Op) {
    let thread = (!op.attrs.holds(key::ORDERS_LANES)).then(|| support::thread(c));
    thread.map(|thread| support::ENTER_ORDERED.call(c, &[thread]));
    c.splice(op.regions[0], &[]);
    thread.map(|thread| support::LEAVE_ORDERED.call(c, &[thread]));
}
