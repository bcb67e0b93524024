//! `vector-directives`: drops a directive to vectorise from a loop that may hold a sum of reals. LLVM would take it as
//! permission to regroup the terms, and `!dir$ ivdep` gives none.

use firabi_ir::dialect::{FastMath, LoopHints};
use firabi_ir::{Attr, Body, Module, Op, OpId, OpKind, Result, key};

use super::dependences;
use super::nest::Nest;
use crate::analysis::overlap::Overlap;
use crate::context::{Context, for_each_definition};

pub const NAME: &str = "vector-directives";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !module.functions().any(|it| it.body.all_ops().any(|op| forcing_hints(op).is_some())) {
        return Ok(());
    }
    crate::alias::hosts::run(module, context)?;
    for_each_definition(module, |function| {
        let body = &function.body;
        let loops = body.walk(Body::ROOT).into_iter();
        let mut forced: Vec<_> =
            loops.filter_map(|id| Some((id, forcing_hints(&body[id])?))).collect();
        forced.retain(|&(id, _)| has_ordered_arithmetic(body, id));
        if forced.is_empty() {
            return Ok(());
        }
        let overlap = Overlap::new(function);
        let body = &mut function.body;
        for (id, hints) in forced {
            // The analysis refuses a loop with a directive.
            body[id].attrs.erase(key::LOOP_ANNOTATION);
            let nest = Nest::of(body, &overlap, id, &[]);
            let kept = if nest.is_some_and(|it| dependences::are_absent(&it)) {
                hints
            } else {
                let remark = "ignores the directive to vectorise, which could regroup a sum";
                context.remark(body[id].location, NAME, remark);
                LoopHints::without_vectors(hints)
            };
            body[id].attrs.write(key::LOOP_ANNOTATION, kept);
        }
        Ok(())
    })
}

fn forcing_hints(op: &Op) -> Option<Attr> {
    let annotation = op.attrs.raw(key::LOOP_ANNOTATION).filter(|_| op.kind == OpKind::DoLoop)?;
    let LoopHints { vectorize, vector_width, .. } = LoopHints::of(annotation)?;
    vectorize.unwrap_or(vector_width > Some(1)).then_some(annotation)
}

/// A callee may be inlined, so it counts too.
fn has_ordered_arithmetic(body: &Body, counted: OpId) -> bool {
    body.walk(body[counted].regions[0]).into_iter().map(|id| &body[id]).any(|op| {
        let mut types = op.results.iter().map(|&it| body.ty(it));
        let gives_real = types.any(|it| it.complex_part().unwrap_or(it).float_kind().is_some());
        match op.kind {
            OpKind::Call | OpKind::Dispatch => true,
            OpKind::Load | OpKind::Constant | OpKind::Convert => false,
            _ => gives_real && !op.fast_math().contains(FastMath::REASSOC),
        }
    })
}
