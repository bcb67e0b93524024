//! `-fcheck=do`.

use firabi_ir::{Body, Op, OpKind, Result, Type, Value, key, view};
use rustc_hash::FxHashMap;

use super::arithmetic::{divisor, require_nonzero};
use super::marks::check;
use super::subject::Subject;
use super::variables::name_of;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::users::Users;

/// The plug-in divides by the size of the step, in at least 64 bits.
fn signed_step(body: &Body, divisor: Value) -> Value {
    let wide = body.made_by(divisor).map_or(divisor, |it: view::Select| it.yes);
    body.made_by(wide).filter(|_| wide != divisor).map_or(wide, |it: view::Convert| it.source)
}

pub fn steps(subject: &mut Subject) -> Result<()> {
    let users = &Users::new(subject.body());
    let plans = subject.plan(|body, _, op| match CountedLoop::of(op) {
        Some(counted) => {
            Some(counted.step).filter(|&step| body.constant_int(step).is_none_or(|it| it == 0))
        }
        // A loop with a branch out keeps its step in a slot with no name.
        None => divisor(body, op).map(|it| signed_step(body, it)).filter(|&step| {
            let is_kept = |it: view::Store| {
                body.defined_as(it.address, OpKind::Alloca)
                    .is_some_and(|it| !it.attrs.holds(key::IS_TEMPORARY))
            };
            let is_stored =
                |value| users.of(value).iter().filter_map(|&it| body[it].try_view()).any(is_kept);
            body.ty(step) != Type::INDEX
                && (op.kind == OpKind::DivUI || is_stored(op.result()))
                && is_stored(step)
        }),
    });
    subject.before(plans, |c, _, step| require_nonzero(c, step, "the step of a DO loop is zero"))
}

/// The address of a DO loop's variable, and the value that an iteration gives it.
pub fn variable_of_loop(body: &Body, op: &Op) -> Option<view::Store> {
    let view::DoLoop { body: region, .. } = op.try_view()?;
    let block = body.blocks(region)[0];
    let store: view::Store = body[*body.ops(block).first()?].try_view()?;
    body.arguments(block)[1..].contains(&store.value).then_some(store)
}

/// Only a call can change the variable, since the front end refuses any other way.
pub fn variables(subject: &mut Subject) -> Result<()> {
    let loops = subject.plan(|body, _, op| {
        let view::Store { value, address } = variable_of_loop(body, op)?;
        let calls = body
            .walk(op.regions[0])
            .into_iter()
            .any(|it| matches!(body[it].kind, OpKind::Call | OpKind::Dispatch));
        let end = *body.ops(body.blocks(op.regions[0])[0]).last()?;
        calls.then_some((end, (value, address, name_of(body, address)?, op.location)))
    });
    let plans: FxHashMap<_, _> = loops.into_values().collect();
    // The message names the line of the DO statement.
    plans.iter().for_each(|(&end, plan)| subject.function.body[end].location = plan.3);
    subject.before(plans, |c, _, (value, address, name, _)| {
        let message = format!("the DO variable {name} has been changed from {{1}} to {{0}}");
        check(c, [c.term(address).get(), c.term(value), c.term(value)], &message);
    })
}
