//! `openmp-outlining`: the region of each `parallel`, `teams` and `task` becomes a function.
//!
//! This comes after the passes that give a procedure one state for all its code, such as its closures
//! and whether its arithmetic is strict. It comes before those that place variables in a frame.
//! Outer regions go first, so that an inner one inherits what is known of the variables.

mod captures;

use firabi_ir::dialect::Linkage;
use firabi_ir::openmp::ProcBind;
use firabi_ir::{
    Builder, Clause, Function, Item, Module, Name, Op, OpKind, Result, Rewrite, Type, Value, key,
    view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::captures::{Captures, Parent};
use super::blocks::integer;
use super::{support, tasks};
use crate::analysis::nesting::placed_ops;
use crate::build::callees::{Callees, for_each_caller};
use crate::build::expansion::may_contain;
use crate::build::{self, Code, Term};
use crate::context::Context;
use crate::flang::names;

pub(super) fn is_spawn(kind: OpKind) -> bool {
    matches!(kind, OpKind::OmpParallel | OpKind::OmpTeams | OpKind::OmpTask)
}

/// What an outlined function shares with the procedure that it comes from.
const INHERITED: [Name; 6] = [
    key::PASSTHROUGH.name(),
    key::NO_ESTIMATES.name(),
    key::HOST_SYMBOL.name(),
    key::HOST_HAS_SYNONYMS.name(),
    key::FUNCTION_CPU.name(),
    key::FUNCTION_FEATURES.name(),
];

/// Makes names such as `solve.omp_parallel.2`, for debuggers and profilers to show.
struct Namer<'s> {
    stem: &'s str,
    count: usize,
}

impl Namer<'_> {
    fn next(&mut self, callees: &Callees, kind: OpKind) -> Name {
        loop {
            self.count += 1;
            let name = Name::new(&format!(
                "{}.{}.{}",
                self.stem,
                kind.name().replace('.', "_"),
                self.count
            ));
            if !callees.has(name) {
                return name;
            }
        }
    }
}

/// A different one for each function.
fn stems(module: &Module) -> FxHashMap<Name, String> {
    let mut counts = FxHashMap::<_, usize>::default();
    let stem = |function: &Function| {
        let own =
            if names::is_main(function.name) { "main" } else { names::own(function.name.as_str()) };
        let count = counts.entry(own).and_modify(|count| *count += 1).or_insert(1);
        (function.name, if *count == 1 { own.to_owned() } else { format!("{own}.{count}") })
    };
    module.functions().filter(|function| function.body.may_contain(is_spawn)).map(stem).collect()
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !may_contain(module, is_spawn) {
        return Ok(());
    }
    let stems = stems(module);
    for_each_caller(module, context, |function, callees| match stems.get(&function.name) {
        Some(stem) => outline_all(function, callees, &mut Namer { stem, count: 0 }, context),
        None => Ok(()),
    })
}

fn outline_all(
    function: &mut Function,
    callees: &mut Callees,
    namer: &mut Namer,
    context: &Context,
) -> Result<()> {
    let outermost =
        placed_ops(&function.body).into_iter().filter(|placed| !placed.1.on_other_threads);
    let spawns: FxHashSet<_> =
        outermost.map(|it| it.0).filter(|&op| is_spawn(function.body[op].kind)).collect();
    if spawns.is_empty() {
        return Ok(());
    }
    let (parent, attrs) = (Parent::of(function), &function.attrs);
    function.body.rewrite(|b, id| {
        if !spawns.contains(&id) {
            return Ok(Rewrite::Keep);
        }
        let (op, name) = (b.body[id].clone(), namer.next(callees, b.body[id].kind));
        let (mut outlined, captures) =
            Captures::outline(b.body, &op, name, &parent, callees, context)?;
        outlined.attrs.write(key::LINKAGE, Linkage::Internal);
        outlined.attrs.extend(INHERITED.into_iter().filter_map(|it| Some((it, attrs.raw(it)?))));
        firabi_ir::recurse(|| outline_all(&mut outlined, callees, namer, context))?;
        use_known_thread(&mut outlined)?;
        callees.require(name, || Item::Function(outlined));
        build::write(b, callees, |c| start(c, &op, name, &captures));
        Ok(Rewrite::Done)
    })
}

fn use_known_thread(outlined: &mut Function) -> Result<()> {
    let (thread, question) = (outlined.arguments()[0], Name::new(support::THREAD.symbol));
    outlined.body.rewrite(|b: &mut Builder, id| {
        let is_question = b.body[id].kind == OpKind::Call && b.body[id].callee() == Some(question);
        Ok(if is_question { b.replace(id, &[thread]) } else { Rewrite::Keep })
    })
}

fn start(c: &Code, op: &Op, outlined: Name, captures: &Captures) {
    let entry =
        c.callback(&format!("enter.{outlined}"), &[Type::I32, Type::I8.reference()], |c, given| {
            c.call(
                outlined.as_str(),
                &[given, &captures.load_arguments(c, given[1])].concat(),
                &[],
            );
        });
    let condition = |clause, otherwise| {
        op.clause_value(clause).map_or_else(|| c.flag(otherwise), |it| c.term(it))
    };
    if op.kind == OpKind::OmpTask {
        return start_task(
            c,
            op,
            entry,
            captures,
            [condition(Clause::If, true), condition(Clause::Final, false)],
        );
    }
    let (captured, is_many) = (captures.slot(c), condition(Clause::If, true));
    captures.store(c, captured, |value| c.term(value));
    if op.kind == OpKind::OmpTeams {
        let most = integer(c, op, Clause::NumTeamsUpper);
        let fewest = op
            .clause_value(Clause::NumTeamsLower)
            .map_or(most, |_| integer(c, op, Clause::NumTeamsLower));
        let [fewest, most] = [fewest, most].map(|count| is_many.select(count, 1));
        support::TEAMS.call_on_thread(
            c,
            &[entry, captured, fewest, most, integer(c, op, Clause::ThreadLimit)],
        );
        return;
    }
    // libomp's `kmp_proc_bind_t`.
    let policy = match op.attrs.read(key::PROC_BIND) {
        None => 0,
        Some(ProcBind::Primary | ProcBind::Master) => 2,
        Some(ProcBind::Close) => 3,
        Some(ProcBind::Spread) => 4,
    };
    let count = integer(c, op, Clause::NumThreads);
    support::PARALLEL
        .call_on_thread(c, &[entry, captured, is_many, count, c.int(policy, Type::I32)]);
}

fn start_task<'c>(
    c: &'c Code,
    op: &Op,
    entry: Term<'c>,
    captures: &Captures,
    [may_defer, is_final]: [Term<'c>; 2],
) {
    let (thread, handle) = (support::thread(c), op.clause_value(Clause::Detach));
    let (bytes, priority) =
        (c.size_t(c.index(captures.bytes as i64)), integer(c, op, Clause::Priority));
    let task = support::NEW_TASK
        .ask(c, &[thread, entry, bytes, is_final, priority, c.flag(handle.is_some())]);
    if let Some(handle) = handle.map(|handle| c.term(handle)) {
        let event = support::TASK_EVENT.ask(c, &[thread, task]);
        handle.store(event.to(handle.ty().pointee().unwrap_or(Type::INDEX)));
    }
    // The task's copy of its handle must be the new one.
    let current = |value: Value| match c.read(|body| body.made_by(value)) {
        Some(view::Load { address }) if Some(address) == handle => c.term(address).get(),
        _ => c.term(value),
    };
    captures.store(c, support::TASK_DATA.ask(c, &[task]), current);
    let [count, list] = tasks::dependences(c, op);
    support::START_TASK.call(c, &[thread, task, may_defer, count, list]);
}
