//! `extrema`: a loop that looks for the greatest or least value first finds it in a way that LLVM can vectorise.
//! The order of the elements matters only for NaNs, for the sign of zero and for positions, and the original
//! comparisons still decide those.

mod running;
mod search;

use firabi_ir::dialect::FastMath;
use firabi_ir::{Body, FloatPredicate, Module, OpId, OpKind, Result, Type};

use crate::analysis::overlap::Overlap;
use crate::analysis::recursion::may_recurse;
use crate::build::callees::for_each_caller;
use crate::build::expansion::follow_plans;
use crate::build::{Code, Term};
use crate::context::Context;
use running::Running;
use search::Search;

pub const NAME: &str = "extrema";

/// A shorter loop is over before vectors gain anything.
const FEWEST_ITERATIONS: i64 = 24;
/// Each adds two loops, and a very long procedure would take too long to compile.
const MOST_IN_A_FUNCTION: usize = 32;
/// Each takes up to 2 KiB of stack.
const MOST_RUNNING_IN_A_FUNCTION: usize = 8;

enum Plan {
    Search(Search),
    Running(Running),
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    let recursive = may_recurse(module);
    for_each_caller(module, context, |function, callees| {
        let body = &function.body;
        if !body.may_contain(|kind| kind == OpKind::DoLoop) || crate::float::is_strict(function) {
            return Ok(());
        }
        let overlap = std::cell::LazyCell::new(|| Overlap::new(function));
        let mut room =
            if recursive.contains(&function.name) { 0 } else { MOST_RUNNING_IN_A_FUNCTION };
        let plan = |id: OpId| {
            let plan = Search::of(body, &body[id]).map(Plan::Search).or_else(|| {
                let running = Running::of(body, &body[id], &|a, b| overlap.are_apart(body, a, b))?;
                room = room.checked_sub(running.buffers())?;
                Some(Plan::Running(running))
            });
            Some((id, plan?))
        };
        let plans =
            body.walk(Body::ROOT).into_iter().filter_map(plan).take(MOST_IN_A_FUNCTION).collect();
        follow_plans(&mut function.body, callees, plans, |c, plan, counted| {
            c.remark(NAME, "finds the extreme value with vectors");
            match plan {
                Plan::Search(search) => search.write(c, counted),
                Plan::Running(running) => running.write(c, counted),
            }
        })
    })
}

/// The value that beats nothing.
fn worst<'c>(c: &'c Code, ty: Type, is_maximum: bool) -> Term<'c> {
    match ty.int_bits() {
        Some(bits) => {
            c.int(if is_maximum { -(1 << (bits - 1)) } else { (1 << (bits - 1)) - 1 }, ty)
        }
        None => c.float(if is_maximum { f64::NEG_INFINITY } else { f64::INFINITY }, ty),
    }
}

/// In a loop, `other` must not be a constant, or LLVM moves the test to where it prevents vectors.
fn number_or<'c>(value: Term<'c>, other: Term<'c>) -> Term<'c> {
    match value.ty().float_kind() {
        Some(_) => value.compare_floats(FloatPredicate::Ord, value).select(value, other),
        None => value,
    }
}

/// For numbers that are not NaNs. A zero may have either sign.
fn better_of<'c>(c: &Code, one: Term<'c>, other: Term<'c>, is_maximum: bool) -> Term<'c> {
    if one.ty().float_kind().is_none() {
        return if is_maximum { one.max(other) } else { one.min(other) };
    }
    c.set_fast_math(FastMath::NNAN | FastMath::NSZ);
    let better = one.binary(if is_maximum { OpKind::MaxNumF } else { OpKind::MinNumF }, other);
    c.set_fast_math(FastMath::default());
    better
}
