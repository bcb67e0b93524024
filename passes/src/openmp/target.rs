//! `target` and `target data`. The device is the host, so a mapped variable is the variable itself.

use firabi_ir::openmp::Capture;
use firabi_ir::{Clause, Op, OpKind, key};

use super::blocks::integer;
use super::environment::variables;
use super::sites::may_make_tasks;
use super::task_reductions::begin_group;
use super::tasks::make_task;
use super::{Lowering, support};
use crate::build::Term;

/// The variable of an `omp.map.info`, and whether the region gets a copy of it.
fn mapped<'c>(c: &'c Lowering, entry: Term) -> (Term<'c>, bool) {
    c.read(|body| {
        let entry =
            body.defined_as(entry.value, OpKind::OmpMapInfo).expect("the verifier requires it");
        let variable = entry
            .clause_value(Clause::VariablePointer)
            .unwrap_or(entry.clause(Clause::Variable)[0]);
        (c.term(variable), entry.attrs.read(key::CAPTURE) == Some(Capture::ByCopy))
    })
}

/// A scalar that is not mapped is `firstprivate`. It may be an absent argument.
fn copy_of<'c>(c: &'c Lowering, variable: Term<'c>) -> Term<'c> {
    let Some(ty) = variable.ty().pointee().filter(|ty| !ty.has_dynamic_size()) else {
        return variable;
    };
    let (copy, is_present) = (c.slot(ty), variable.is_present());
    c.when(is_present, || copy.store(variable.get()));
    let is_optional = c.read(|body| {
        let flags = body.made_by::<firabi_ir::view::Declare>(variable.value).map(|it| it.flags);
        flags.is_some_and(|it| it.contains(firabi_ir::dialect::VariableFlags::OPTIONAL))
    });
    if is_optional { is_present.select(copy.to(variable.ty()), variable) } else { copy }
}

/// It is a task that runs at once, which `nowait` allows too. Its settings then stay its own.
pub fn region(c: &Lowering, op: &Op) {
    let clauses =
        [(Clause::Depend, op.clause(Clause::Depend)), (Clause::If, &[c.flag(false).value])];
    for clause in [Clause::Map, Clause::HasDeviceAddress] {
        for (entry, inner) in variables(c, op, clause) {
            let (variable, is_copied) = mapped(c, entry);
            c.bind(
                inner,
                if is_copied && clause == Clause::Map { copy_of(c, variable) } else { variable },
            );
        }
    }
    variables(c, op, Clause::HostEval).into_iter().for_each(|(value, inner)| c.bind(inner, value));
    let awaits_tasks = c.read(|body| may_make_tasks(body, op.regions[0]));
    make_task(c, op, &clauses, || {
        if op.clause_value(Clause::ThreadLimit).is_some() {
            support::LIMIT_THREADS.call_on_thread(c, &[integer(c, op, Clause::ThreadLimit)]);
        }
        awaits_tasks.then(|| begin_group(c, &[]));
        c.splice(op.regions[0], &[]);
        awaits_tasks.then(|| support::END_GROUP.call_on_thread(c, &[]));
    });
}

pub fn data(c: &Lowering, op: &Op) {
    for (entry, inner) in [Clause::UseDeviceAddress, Clause::UseDevicePointer]
        .iter()
        .flat_map(|&it| variables(c, op, it))
    {
        c.bind(inner, mapped(c, entry).0);
    }
    c.splice(op.regions[0], &[]);
}
