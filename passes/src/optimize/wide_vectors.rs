//! `wide-vectors`: gives 512-bit vectors to the procedures whose loops are long and use adjacent elements.
//!
//! Zen 5 does twice the work with them. In other loops LLVM would fill them one element at a time, which is slower
//! than 256 bits.

use firabi_ir::{Body, Module, Op, OpKind, Result, key, view};

use crate::analysis::nesting::CountedLoop;
use crate::analysis::processor::has_full_width_avx512;
use crate::context::{Context, for_each_definition};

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
        return 0;
    }
    let span = CountedLoop::of(counted).and_then(|it| it.span(body));
    let is_long = span.is_none_or(|it| it.abs() >= FEWEST_ITERATIONS - 1);
    let vote = |op: &Op| {
        let view::ArrayCoor { indices, .. } = op.try_view()?;
        let is_adjacent = body.constant_int(*indices.first()?).is_none()
            && body.ty(op.result()).entity().is_number();
        Some(if is_long && is_adjacent { 1 } else { -1 })
    };
    ops.into_iter().filter_map(|id| vote(&body[id])).sum()
}
