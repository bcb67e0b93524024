//! `wide-vectors`: gives 512-bit vectors to the procedures whose loops are long and use adjacent elements.
//!
//! Zen 5 does twice the work with them. In other loops LLVM would fill them one element at a time, which is slower
//! than 256 bits.

use firabi_ir::{Body, Module, Op, OpKind, Region, Result, Value, key, view};
use rustc_hash::FxHashSet;

use crate::analysis::linear::Linear;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::processor::has_full_width_avx512;
use crate::context::{Context, for_each_definition};
use crate::optimize::loop_nests::nest::{arguments_of, variable_of};

pub const NAME: &str = "wide-vectors";

const FEWEST_ITERATIONS: i128 = 32;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !has_full_width_avx512(context.layouts.target()) {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let body = &function.body;
        let votes = body.walk(Body::ROOT).into_iter().map(|id| votes_of(body, &body[id]));
        if votes.sum::<isize>() > 0 {
            function.attrs.mark(key::WIDE_VECTORS);
            context.remark(function.location, NAME, "uses 512-bit vectors in this procedure");
        }
        Ok(())
    })
}

/// Each element that an innermost loop uses counts for wide vectors or against them.
fn votes_of(body: &Body, counted: &Op) -> isize {
    let Some(view::DoLoop { body: region, .. }) = counted.try_view() else { return 0 };
    let ops = body.walk(region);
    if ops.iter().any(|&id| body[id].kind == OpKind::DoLoop) {
        return votes_after_unrolling(body, counted, region);
    }
    let is_long = is_long(body, counted);
    let vote = |op: &Op| {
        let view::ArrayCoor { indices, .. } = op.try_view()?;
        let is_adjacent = body.constant_int(*indices.first()?).is_none()
            && body.ty(op.result()).entity().is_number();
        Some(if is_long && is_adjacent { 1 } else { -1 })
    };
    ops.into_iter().filter_map(|id| vote(&body[id])).sum()
}

/// LLVM unrolls the short loops of a stencil, and vectorises the long one around them. So an element that is adjacent in
/// that one takes back its vote in the short loop, and casts the other.
fn votes_after_unrolling(body: &Body, counted: &Op, region: Region) -> isize {
    let ops = body.walk(region);
    let loops = ops.iter().map(|&id| &body[id]).filter(|it| it.kind == OpKind::DoLoop);
    if !is_long(body, counted) || loops.clone().any(|it| is_long(body, it)) {
        return 0;
    }
    let (indices, variable) = (arguments_of(body, counted), variable_of(body, counted));
    let is_index = |it: Value| {
        indices.contains(&it)
            || body.made_by(it).is_some_and(|view::Load { address }| Some(address) == variable)
    };
    let is_adjacent = |op: &Op| {
        let Some(view::ArrayCoor { indices: [first, ..], .. }) = op.try_view() else {
            return false;
        };
        body.ty(op.result()).entity().is_number()
            && Linear::of(body, *first, &|it| it).values().any(is_index)
    };
    let inside: FxHashSet<_> =
        loops.flat_map(|it| body.walk(it.view::<view::DoLoop>().body)).collect();
    inside.into_iter().map(|id| 2 * isize::from(is_adjacent(&body[id]))).sum()
}

fn is_long(body: &Body, counted: &Op) -> bool {
    let span = CountedLoop::of(counted).and_then(|it| it.span(body));
    span.is_none_or(|it| it.abs() >= FEWEST_ITERATIONS - 1)
}
