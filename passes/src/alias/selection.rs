//! `alias-selection`: chooses the functions that get alias facts, and so are closed to LLVM's inliner.
//!
//! Either choice is correct. Facts pay in a loop or a long stretch of code that writes memory. Any other
//! function is better left for LLVM to inline, where it gains from what its caller knows.

use firabi_ir::{Attr, Body, Effects, Function, Module, Op, OpKind, Result};

use super::attributes::SELECTED;
use super::{Provenance, Storage};
use crate::support::cost::cost;
use crate::support::cycles::repeating_blocks;
use crate::support::recursion::calls_itself;
use crate::support::{Context, for_each_definition};

/// LLVM would seldom inline a function of a higher cost.
const LARGE: u64 = 300;
/// LLVM unrolls a loop of so many iterations, and then it is no loop.
const SHORT: u128 = 8;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        if gains_from_facts(function) {
            function.attrs.set(SELECTED, Attr::UNIT);
        }
        Ok(())
    })
}

pub fn gains_from_facts(function: &Function) -> bool {
    let body = &function.body;
    let ops: Vec<_> = body.walk(Body::ROOT).into_iter().map(|op| &body[op]).collect();
    let mut regions = ops.iter().flat_map(|op| op.regions.iter().copied()).chain([Body::ROOT]);
    let has_loop = ops.iter().any(|op| is_long_loop(body, op))
        || regions.any(|region| !repeating_blocks(body, region).is_empty());
    // A function with facts may not turn a call of itself into a jump.
    let is_large = || ops.iter().map(|op| cost(op)).sum::<u64>() > LARGE && !calls_itself(function);
    (has_loop || is_large()) && {
        let provenance = Provenance::new(body, Body::ROOT);
        ops.iter().any(|op| writes_beyond_frame(body, op, &provenance))
    }
}

fn is_long_loop(body: &Body, op: &Op) -> bool {
    match op.kind {
        OpKind::DoLoop | OpKind::IterateWhile => {
            let [first, last] = [0, 1].map(|at| body.constant_int(op.operands[at]));
            first.zip(last).is_none_or(|(first, last)| first.abs_diff(last) >= SHORT)
        }
        kind => kind == OpKind::DoConcurrentLoop,
    }
}

fn writes_beyond_frame(body: &Body, op: &Op, provenance: &Provenance) -> bool {
    let is_beyond = |&address: &_| provenance.of(address) != Storage::Local;
    match op.kind {
        OpKind::Store | OpKind::Copy | OpKind::SaveResult => is_beyond(&op.operands[1]),
        OpKind::MemCpy | OpKind::MemMove | OpKind::MemSet => is_beyond(&op.operands[0]),
        // LLVM may inline the callee, whose accesses then gain from `noalias`.
        kind if kind.effects() == Effects::Unknown => op.operands.iter().any(|used| {
            body.ty(*used).is_address() && matches!(provenance.of(*used), Storage::Argument(_))
        }),
        _ => false,
    }
}
