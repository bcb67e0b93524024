//! `alias-selection`: chooses the functions that get alias facts, and so are closed to LLVM's inliner.
//!
//! Either choice is correct. Facts pay in a loop or a long stretch of code that writes memory. Any other
//! function is better left for LLVM to inline, where it gains from what its caller knows.

use firabi_ir::{Body, Effects, Function, Module, Op, Result, Value, key};

use crate::analysis::cost::cost;
use crate::analysis::cycles::repeating_blocks;
use crate::analysis::effects::Access;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::provenance::{Provenance, Storage};
use crate::analysis::recursion::calls_itself;
use crate::context::{Context, for_each_definition};

/// LLVM would seldom inline a function of a higher cost.
const LARGE: u64 = 300;
/// LLVM unrolls a loop of so many iterations, and then it is no loop.
const SHORT: u128 = 8;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        if gains_from_facts(function) {
            function.attrs.mark(key::WANTS_ALIAS_FACTS);
        }
        Ok(())
    })
}

pub fn gains_from_facts(function: &Function) -> bool {
    let body = &function.body;
    let ops: Vec<_> = body.all_ops().collect();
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
    let span = CountedLoop::of(op).and_then(|counted| counted.span(body));
    op.kind.nesting().is_some_and(|it| it.repeats)
        && span.is_none_or(|it| it.unsigned_abs() >= SHORT)
}

fn writes_beyond_frame(body: &Body, op: &Op, provenance: &Provenance) -> bool {
    if let Some(written) = Access::of(op).and_then(|access| access.written) {
        return provenance.of(written) != Storage::Local;
    }
    // LLVM may inline the callee, whose accesses then gain from `noalias`.
    let is_argument = |&used: &Value| {
        body.ty(used).is_address() && matches!(provenance.of(used), Storage::Argument(_))
    };
    op.kind.effects() == Effects::Unknown && op.operands.iter().any(is_argument)
}
