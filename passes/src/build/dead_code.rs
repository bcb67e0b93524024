//! Removing operations whose results are unused and that do nothing else.

use firabi_ir::{Body, Definition, Effects, Op, OpKind, Result, Rewrite, key};

/// A variable with a source position stays if the code `may_be_debugged`.
pub fn remove_dead_code(body: &mut Body, may_be_debugged: bool) -> Result<()> {
    let is_removable = |body: &Body, op: &Op| is_removable(body, op, may_be_debugged);
    let mut is_used = vec![false; body.value_count()];
    let kept = body.all_ops().filter(|op| !is_removable(body, op));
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
        Effects::Marks if op.attrs.holds(key::DECLARED_SCOPES) => false,
        // The variables that flang makes up have a dot in their names.
        Effects::Marks
            if op.kind == OpKind::Declare
                && op.attrs.read(key::UNIQUE_NAME).is_some_and(|name| name.contains('.')) =>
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
