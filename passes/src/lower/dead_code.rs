//! `dead-code`: drops operations whose results are unused and that do nothing else.
//!
//! flang declares every variable in sight in every procedure, so this shortens all later work. It
//! also counts on it: it may read the descriptor of an absent argument and not use what it read.

use firabi_ir::{Body, Definition, Effects, Module, Op, OpKind, Result, Rewrite};

use crate::alias::attributes::DECLARED;
use crate::support::{Context, for_each_definition};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let may_be_debugged = !context.options.drops_unused_variables;
    for_each_definition(module, |function| remove_unless(may_be_debugged, &mut function.body))
}

pub fn remove(body: &mut Body) -> Result<()> {
    remove_unless(true, body)
}

fn remove_unless(may_be_debugged: bool, body: &mut Body) -> Result<()> {
    let is_removable = |body: &Body, op: &Op| is_removable(body, op, may_be_debugged);
    let mut is_used = vec![false; body.value_count()];
    let kept =
        body.walk(Body::ROOT).into_iter().map(|op| &body[op]).filter(|op| !is_removable(body, op));
    let mut pending: Vec<_> = kept.flat_map(Op::uses).collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_used[value.index()], true)
            && let Definition::Result(op) = body.definition(value)
        {
            pending.extend(body[op].uses());
        }
    }
    body.rewrite(|b, id| {
        let op = &b.body[id];
        let is_dead =
            !op.results.iter().any(|value| is_used[value.index()]) && is_removable(b.body, op);
        Ok(if is_dead { Rewrite::Done } else { Rewrite::Keep })
    })
}

fn is_removable(body: &Body, op: &Op, may_be_debugged: bool) -> bool {
    match op.kind.effects() {
        Effects::Pure => op.regions.is_empty(),
        Effects::Reads => {
            !op.results.is_empty() && !op.operands.iter().any(|&value| body.ty(value).is_volatile())
        }
        Effects::Allocates => op.kind == OpKind::Alloca,
        Effects::Marks if op.attrs.has(DECLARED) => false,
        // The variables that flang makes up have a dot in their names.
        Effects::Marks
            if op.kind == OpKind::Declare
                && op.attrs.string("uniq_name").is_some_and(|name| name.contains('.')) =>
        {
            true
        }
        // With source positions, a debugger may ask for the variable.
        Effects::Marks => {
            matches!(op.kind, OpKind::Declare | OpKind::DummyScope)
                && !(may_be_debugged && op.location.origin.is_some())
        }
        _ => false,
    }
}
