//! `sum-chains`: tunes the loops on x86-64 in which each iteration waits for the last one's `s = s + a * b`.
//!
//! The addition is not fused with the multiplication: alone it gives its result sooner, and the products can be
//! made ahead. And unless the terms are slow to compute, the loop stays scalar, since taking them out of vectors
//! in their order would cost more than it saves.

use firabi_abi::Arch;
use firabi_ir::dialect::{FastMath, LoopHints};
use firabi_ir::{Body, Module, OpId, OpKind, Region, Result, Value, key, view};

use crate::analysis::cost::is_quick;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::processor::may_have_avx;
use crate::context::{Context, for_each_definition};

pub const NAME: &str = "sum-chains";

/// The processor works on several shorter sums at once.
const FEWEST_TERMS: i128 = 16;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if target.arch() != Arch::X86_64 {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let (body, mut additions) = (&mut function.body, Vec::new());
        collect(body, Body::ROOT, None, &mut additions);
        for (counted, id) in additions {
            if !body[counted].attrs.holds(key::LOOP_ANNOTATION) && has_quick_terms(body, counted) {
                body[counted].attrs.write(key::LOOP_ANNOTATION, LoopHints::scalar());
            }
            if !may_have_avx(target) || !body[id].fast_math().contains(FastMath::CONTRACT) {
                continue;
            }
            context.remark(
                body[id].location,
                NAME,
                "does not fuse this addition, for which the next one waits",
            );
            crate::float::withdraw(&mut body[id], FastMath::CONTRACT);
        }
        Ok(())
    })
}

fn has_quick_terms(body: &Body, counted: OpId) -> bool {
    body.walk(body[counted].regions[0]).into_iter().map(|id| &body[id]).all(|op| {
        is_quick(op.kind) || op.results.iter().all(|&it| body.ty(it).float_kind().is_none())
    })
}

/// Each addition comes after its loop. `parent` is the body of the loop around `region`.
fn collect(body: &Body, region: Region, parent: Option<Region>, additions: &mut Vec<(OpId, OpId)>) {
    for &counted in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
        let op = &body[counted];
        let Some(view::DoLoop { carried, body: inner, .. }) = op.try_view() else {
            op.regions
                .iter()
                .for_each(|&it| firabi_ir::recurse(|| collect(body, it, parent, additions)));
            continue;
        };
        let &[block] = body.blocks(inner) else { continue };
        let ops = body.ops(block);
        if ops.iter().any(|&it| !body[it].regions.is_empty()) {
            firabi_ir::recurse(|| collect(body, inner, Some(inner), additions));
            continue;
        }
        let is_long = CountedLoop::of(op)
            .and_then(|it| it.span(body))
            .is_none_or(|it| it.abs() >= FEWEST_TERMS);
        let around = parent.and_then(|it| body.blocks(it).first().copied());
        let yielded = ops.last().map_or(&[][..], |&end| &body[end].operands);
        let own = body
            .arguments(block)
            .iter()
            .skip(1)
            .zip(carried)
            .zip(&yielded[yielded.len().saturating_sub(carried.len())..]);
        for ((&so_far, start), &next) in own {
            if is_long || around.is_some_and(|it| body.arguments(it).contains(start)) {
                additions.extend(
                    chain(body, next, &|it| it == so_far).into_iter().map(|it| (counted, it)),
                );
            }
        }
        for view::Store { value, address } in ops.iter().filter_map(|&it| body[it].try_view()) {
            let sets = |&id: &OpId| {
                body[id].try_view().is_some_and(|it: view::Store| it.address == address)
            };
            let is_scalar = body.defined_as(address, OpKind::Declare).is_some();
            if is_scalar && (is_long || around.is_some_and(|it| !body.ops(it).iter().any(sets))) {
                let first_store = ops.iter().position(sets).unwrap_or_default();
                let is_carried = |it| {
                    body.definer(it, OpKind::Load).is_some_and(|id| {
                        body[id].view::<view::Load>().address == address
                            && ops[..first_store].contains(&id)
                    })
                };
                additions
                    .extend(chain(body, value, &is_carried).into_iter().map(|it| (counted, it)));
            }
        }
    }
}

/// The additions that lead from the sum so far to `value`, unless they may be reordered.
fn chain(body: &Body, mut value: Value, is_so_far: &dyn Fn(Value) -> bool) -> Vec<OpId> {
    let mut additions = Vec::new();
    while !is_so_far(value) {
        let addition = body.definer(value, OpKind::AddF).or(body.definer(value, OpKind::SubF));
        let is_ordered = |&id: &OpId| !body[id].fast_math().contains(FastMath::REASSOC);
        // Blocks that cannot be reached may define values in a cycle.
        let Some(id) = addition.filter(|id| is_ordered(id) && !additions.contains(id)) else {
            return Vec::new();
        };
        let view::Binary { left, right } = body[id].view();
        additions.push(id);
        value = if is_so_far(right) { right } else { left };
    }
    additions
}
