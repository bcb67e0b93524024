//! `target` and `target data`. The device is the host, so a mapped variable is the variable itself.

use firabi_ir::openmp::Capture;
use firabi_ir::{Body, Clause, Op, OpKind, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::integer;
use super::environment::variables;
use super::privates::is_optional;
use super::sites::may_make_tasks;
use super::task_reductions::begin_group;
use super::tasks::make_task;
use super::{Lowering, support};
use crate::build::Term;

/// flang maps a descriptor by a copy in a slot of its own. For an absent argument it leaves the slot
/// empty, and the region would take the argument to be present. This gives what each slot stands for.
pub fn mapped_copies(body: &Body) -> FxHashMap<Value, Value> {
    let entries = body.all_ops().filter(|op| op.kind == OpKind::OmpMapInfo);
    let slots = entries.filter_map(|op| op.clause_value(Clause::Variable));
    let slots: FxHashSet<_> =
        slots.filter(|&slot| body.defined_as(slot, OpKind::Alloca).is_some()).collect();
    let stores = body.all_ops().filter_map(Op::try_view);
    let filled = stores.filter(|view::Store { value, address }| {
        slots.contains(address) && body.ty(*value).is_box()
    });
    let original = |value: Value| {
        let variable = body.made_by(value).map(|view::Load { address }| address);
        variable.filter(|&variable| is_optional(body, variable)).unwrap_or(value)
    };
    filled.map(|view::Store { value, address }| (address, original(value))).collect()
}

/// What the argument `inner` stands for, given its `omp.map.info`.
fn mapped<'c>(c: &'c Lowering, entry: Term, inner: Value) -> Term<'c> {
    let entry = c.read(|body| body.defined_as(entry.value, OpKind::OmpMapInfo).cloned());
    let entry = entry.expect("the verifier requires it");
    let (variable, wanted) = (entry.clause(Clause::Variable)[0], c.term(inner).ty());
    if let Some(member) = entry.clause_value(Clause::VariablePointer) {
        return c.term(member);
    }
    let original = c.facts.mapped_copies.get(&variable).map(|&original| c.term(original));
    let (variable, holds_descriptor) =
        (c.term(variable), |ty: Type| ty.pointee().is_some_and(Type::is_box));
    match original {
        Some(original)
            if original.ty().is_box() == wanted.is_box() && holds_descriptor(variable.ty()) =>
        {
            original
        }
        _ if wanted.is_box() && holds_descriptor(variable.ty()) => variable.get(),
        _ if holds_descriptor(variable.ty()) && !holds_descriptor(wanted) => {
            variable.get().query(OpKind::BoxAddr, wanted)
        }
        _ if entry.attrs.read(key::CAPTURE) == Some(Capture::ByCopy) => copy_of(c, variable),
        _ => variable,
    }
}

/// A scalar that is not mapped is `firstprivate`. It may be an absent argument.
fn copy_of<'c>(c: &'c Lowering, variable: Term<'c>) -> Term<'c> {
    let Some(ty) = variable.ty().pointee().filter(|ty| !ty.has_dynamic_size()) else {
        return variable;
    };
    let (copy, is_present) = (c.slot(ty), variable.is_present());
    c.when(is_present, || copy.store(variable.get()));
    if c.read(|body| is_optional(body, variable.value)) {
        is_present.select(copy.to(variable.ty()), variable)
    } else {
        copy
    }
}

/// It is a task that runs at once, which `nowait` allows too. Its settings then stay its own.
pub fn region(c: &Lowering, op: &Op) {
    let clauses =
        [(Clause::Depend, op.clause(Clause::Depend)), (Clause::If, &[c.flag(false).value])];
    for clause in [Clause::Map, Clause::HasDeviceAddress] {
        for (entry, inner) in variables(c, op, clause) {
            c.bind(inner, mapped(c, entry, inner));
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
        c.bind(inner, mapped(c, entry, inner));
    }
    c.splice(op.regions[0], &[]);
}
