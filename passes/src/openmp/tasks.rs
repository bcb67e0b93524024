//! `task`, `taskloop`, `taskgroup` and `taskwait`.

use firabi_ir::key::AttrValue;
use firabi_ir::openmp::{Cancelled, Dependence};
use firabi_ir::{Clause, Op, OpKind, Type, Value, key};

use super::blocks::spawn;
use super::cancellation::cancellable;
use super::environment::{Environment, Partners, hoist_declarations, run_body, variables};
use super::privates::{Memory, Packed};
use super::reductions::Reduction;
use super::shares::Chunk;
use super::sites::may_make_tasks;
use super::task_reductions::{Participant, begin_group};
use super::{Lowering, loops, support};
use crate::build::{Code, Term};
use crate::flang::descriptors::address_type;

/// Makes one task with the data clauses of `op`. Its copies get their values now, and not when it runs.
pub fn make_task(c: &Lowering, op: &Op, clauses: &[(Clause, &[Value])], build: impl FnOnce()) {
    let recipes = c.facts.recipes;
    let event = op.clause_value(Clause::Detach).map(|handle| c.read(|body| body.resolve(handle)));
    let listed = variables(c, op, Clause::Private).into_iter().zip(recipes.of(op, Clause::Private));
    let packed = listed.map(|((original, inner), recipe)| match event == Some(original.value) {
        true => (Packed::of_event(recipe, original), inner),
        false => (Packed::new(c, recipe, original), inner),
    });
    let packed: Vec<_> = packed.collect();
    let reduced = [Clause::InReduction, Clause::Reduction].into_iter();
    let reduced =
        reduced.flat_map(|clause| variables(c, op, clause).into_iter().zip(recipes.of(op, clause)));
    let reduced: Vec<_> = reduced
        .map(|((original, inner), recipe)| (Participant::new(original), inner, recipe))
        .collect();
    // Another task would look for its own copy by the address of this one's.
    let is_alone = !reduced.is_empty() && c.read(|body| !may_make_tasks(body, op.regions[0]));
    spawn(c, OpKind::OmpTask, clauses, op, || {
        let mut environment = Environment::default();
        for (packed, inner) in packed {
            let private = packed.unpack(c);
            c.bind(inner, private.variable(c));
            environment.privates.push(private);
        }
        for (participant, inner, recipe) in reduced {
            let mut copy = participant.copy(c);
            if is_alone && copy.ty().pointee().is_some_and(Type::is_number) {
                let in_register = Reduction::new(c, recipe, copy, Memory::Stack);
                copy = in_register.copy;
                environment.reductions.push(in_register);
            }
            c.bind(inner, copy);
        }
        if op.kind != OpKind::OmpTaskLoop {
            hoist_declarations(c, op.regions[0], &[]);
        }
        let declared = c.facts.declarations.borrow().clone();
        if cancellable(c, Cancelled::TaskGroup, build).is_some() {
            // What was declared inside cannot be seen from the exit.
            c.facts.declarations.replace(declared);
        }
        environment.leave(c, Partners::Nobody);
    });
}

pub fn task(c: &Lowering, op: &Op) {
    use Clause::{Depend, Detach, Final, If, Priority};
    let clauses = [Depend, Final, If, Priority, Detach].map(|it| (it, op.clause(it)));
    make_task(c, op, &clauses, || _ = c.splice(op.regions[0], &[]));
}

/// Runs `build` in a `taskgroup` with the reductions of a clause.
fn in_group(c: &Lowering, op: &Op, clause: Clause, build: impl FnOnce()) {
    let originals = variables(c, op, clause).into_iter().map(|variable| variable.0);
    begin_group(c, &c.facts.recipes.of(op, clause).zip(originals).collect::<Vec<_>>());
    build();
    support::END_GROUP.call_on_thread(c, &[]);
}

pub fn group(c: &Lowering, op: &Op) {
    in_group(c, op, Clause::TaskReduction, || {
        variables(c, op, Clause::TaskReduction)
            .into_iter()
            .for_each(|(original, inner)| c.bind(inner, original));
        run_body(c, op.regions[0]);
    });
}

/// A loop that makes an ordinary task of each chunk.
pub fn task_loop(c: &Lowering, op: &Op) {
    let (wrappers, nest) = loops::unwrap(c, op);
    let (trips, amount) =
        (nest.trips, |clause| op.clause_value(clause).map(|it| c.term(it).index().max(1)));
    let strict = amount(Clause::Grainsize).filter(|_| op.attrs.holds(key::STRICT_GRAINSIZE));
    let wanted = match (strict, amount(Clause::Grainsize)) {
        (Some(size), _) => (trips + size - 1) / size,
        (None, Some(size)) => trips / size,
        (None, None) => amount(Clause::NumTasks)
            .unwrap_or_else(|| support::USUAL_TASK_COUNT.ask(c, &[]).index()),
    };
    let (parts, clauses) =
        (wanted.min(trips).max(1), [Clause::Final, Clause::If, Clause::Priority]);
    let (each, longer) = match strict {
        Some(size) => (size, c.index(0)),
        None => (trips / parts, trips.binary(OpKind::RemSI, parts)),
    };
    let make_all = || {
        c.repeat(parts.min(trips), |at| {
            let start =
                |at: Term<'_>| c.term((c.term(at.value) * each + longer.min(at)).min(trips).value);
            let chunk = Chunk::new(start(at), start(at + 1) - 1);
            make_task(c, op, &clauses.map(|it| (it, op.clause(it))), || {
                loops::run(c, &wrappers[1..], &nest, Some(chunk))
            });
        });
    };
    if op.attrs.holds(key::NO_GROUP) {
        make_all()
    } else {
        in_group(c, op, Clause::Reduction, make_all)
    }
}

pub fn wait(c: &Lowering, op: &Op) {
    match op.clause(Clause::Depend) {
        [] => _ = support::AWAIT_CHILDREN.call_on_thread(c, &[]),
        _ => await_dependences(c, op),
    }
}

pub fn await_dependences(c: &Lowering, op: &Op) {
    if !op.clause(Clause::Depend).is_empty() {
        support::AWAIT_DEPENDENCES.call_on_thread(c, &dependences(c, op));
    }
}

/// The number of a directive's dependences, and a list of them as libomp's `kmp_depend_info_t`.
pub fn dependences<'c>(c: &'c Code, op: &Op) -> [Term<'c>; 2] {
    let variables = c.terms(op.clause(Clause::Depend));
    if variables.is_empty() {
        return [c.int(0, Type::I32), c.null()];
    }
    let data = |it: Term<'c>| {
        if it.ty().is_box() { it.query(OpKind::BoxAddr, address_type(it.ty())) } else { it }
    };
    // libomp tells variables apart by their first address alone.
    let fields: Vec<_> =
        variables.iter().flat_map(|&it| [data(it), c.index(1), c.index(0)]).collect();
    let list = support::words(c, &fields);
    for (at, &kind) in (0..).zip(op.attrs.or_empty(key::DEPENDENCES)) {
        let flags = match Dependence::from_attr(kind) {
            Some(Dependence::In) => 1,
            Some(Dependence::MutexInOutSet) => 4,
            Some(Dependence::InOutSet) => 8,
            _ => 3,
        };
        list.at(c.index((3 * at + 2) * support::word_bytes(c))).store(c.int(flags, Type::I8));
    }
    [c.int(variables.len() as i128, Type::I32), list]
}
