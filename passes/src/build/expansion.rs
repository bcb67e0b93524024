//! The frame of a pass that replaces some kinds of operation.

use firabi_ir::{Body, Builder, Module, Op, OpId, OpKind, Result, Rewrite, Value};
use rustc_hash::FxHashMap;

use super::callees::{Callees, for_each_caller};
use super::{Code, Term};
use crate::context::Context;

/// A quick test that lets a pass skip a whole module.
pub fn may_contain(module: &Module, is_wanted: impl Fn(OpKind) -> bool) -> bool {
    module.functions().any(|function| function.body.may_contain(&is_wanted))
}

/// Hands `visit` each operation of a wanted kind, in all functions at once.
pub fn visit_ops(
    module: &mut Module,
    context: &Context,
    is_wanted: impl Fn(OpKind) -> bool + Sync + Send,
    visit: impl Fn(&mut Builder, &mut Callees, OpId) -> Result<Rewrite> + Sync + Send,
) -> Result<()> {
    if !may_contain(module, &is_wanted) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(&is_wanted) {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if is_wanted(b.body[id].kind) { visit(b, callees, id) } else { Ok(Rewrite::Keep) }
        })
    })
}

/// Replaces each operation of a wanted kind by what `expansion` writes, which gives its result if it
/// has one.
pub fn expand(
    module: &mut Module,
    context: &Context,
    is_wanted: impl Fn(OpKind) -> bool + Sync + Send,
    expansion: impl for<'c> Fn(&'c Code, &Op) -> Result<Option<Term<'c>>> + Sync + Send,
) -> Result<()> {
    visit_ops(module, context, is_wanted, |b, callees, id| replace(b, callees, id, &expansion))
}

/// Replaces each operation that has a plan by what `write` makes of it, which gives its results.
pub fn follow_plans<Plan>(
    body: &mut Body,
    callees: &mut Callees,
    plans: FxHashMap<OpId, Plan>,
    write: impl Fn(&Code, &Plan, &Op) -> Vec<Value>,
) -> Result<()> {
    if plans.is_empty() {
        return Ok(());
    }
    body.rewrite(|b, id| {
        let Some(plan) = plans.get(&id) else { return Ok(Rewrite::Keep) };
        let op = b.body[id].clone();
        let results = super::write(b, callees, |c| write(c, plan, &op));
        Ok(b.replace(id, &results))
    })
}

/// Replaces one operation. One that has a result stays if `expansion` gives none.
pub fn replace(
    b: &mut Builder,
    callees: &mut Callees,
    id: OpId,
    expansion: impl for<'c> FnOnce(&'c Code, &Op) -> Result<Option<Term<'c>>>,
) -> Result<Rewrite> {
    let op = b.body[id].clone();
    let result = super::write(b, callees, |c| {
        Ok(expansion(c, &op)?.map(|result| result.to(c.result_type(&op)).value))
    })?;
    Ok(if result.is_some() || op.results.is_empty() {
        b.replace(id, result.as_slice())
    } else {
        Rewrite::Keep
    })
}
