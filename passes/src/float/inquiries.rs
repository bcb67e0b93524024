//! Keeps `ieee_is_nan`, `ieee_class` and their like right and quiet.
//!
//! Under fast-math, an operation that meets a NaN or an infinity gives poison, and LLVM answers any
//! question about that as it likes. So in a module that asks such questions, no operation that makes
//! a value keeps that promise, since inlining may bring it next to the question. The other fast-math
//! flags stay, and with them vectorised reductions.

use firabi_ir::FloatPredicate::{self, Ord, Uno};
use firabi_ir::dialect::FastMath;
use firabi_ir::view::View;
use firabi_ir::{Body, Builder, Module, Op, OpId, OpKind, Result, Rewrite, Type, key, view};
use rayon::prelude::*;

use super::reductions::{guarded_sums, hide, keep_extrema_fast};
use super::withdraw;
use crate::context::for_each_definition;
use crate::flang::{names, runtime};

/// Classes as `llvm.is.fpclass` numbers them.
const SIGNALING_NAN: i32 = 1;
const ANY_NAN: i32 = 3;

const FINITE: FastMath = FastMath::NNAN.union(FastMath::NINF);

pub fn is_signaling_test(op: &Op) -> bool {
    op.try_view().is_some_and(|view::IsFpClass { classes, .. }| classes == Some(SIGNALING_NAN))
}

/// flang expands these procedures before it prints FIR, so they are known by what they leave behind.
fn is_inquiry(op: &Op) -> bool {
    match op.kind {
        OpKind::IsFpClass => true,
        OpKind::CmpF => matches!(FloatPredicate::of(op), Some(Ord | Uno)),
        OpKind::AddressOf => runtime::is_ieee_table(op.view::<view::AddressOf>().symbol),
        OpKind::Call => {
            op.callee().is_some_and(|name| name.as_str().starts_with("llvm.nearbyint."))
        }
        _ => false,
    }
}

fn has_inquiry(body: &Body) -> bool {
    body.all_ops().any(is_inquiry)
}

fn may_estimate(body: &Body) -> bool {
    body.all_ops()
        .any(|op| op.attrs.or_empty(key::FAST_MATH).intersects(FastMath::ARCP | FastMath::AFN))
}

/// Code that `may_be_inlined_elsewhere` can end up next to another file's question.
pub fn protect(module: &mut Module, may_be_inlined_elsewhere: bool) -> Result<()> {
    // `ieee_copy_sign` leaves nothing behind that `sign` does not.
    let uses_module = module.globals().any(|it| names::mentions_module(it.name, "ieee_arithmetic"));
    let bodies: Vec<_> = module.functions().map(|function| &function.body).collect();
    if !may_be_inlined_elsewhere && !uses_module && !bodies.into_par_iter().any(has_inquiry) {
        return Ok(());
    }
    for_each_definition(module, |function| {
        if may_estimate(&function.body) {
            function.attrs.mark(key::NO_ESTIMATES);
        }
        let body = &mut function.body;
        let (asks, extrema) = (has_inquiry(body), keep_extrema_fast(body));
        let sums = guarded_sums(body);
        body.rewrite(|b, id| {
            if let Some(&is_total_first) = sums.get(&id) {
                let mut sum: view::Binary = b.body[id].view();
                let term = if is_total_first { &mut sum.right } else { &mut sum.left };
                *term = hide(b, *term);
                b.body[id].set_operands(&sum);
                return Ok(Rewrite::Keep);
            }
            let is_of_real = b.body[id]
                .try_view()
                .and_then(|view::Unary { operand }| b.ty(operand).float_kind());
            let op = &mut b.body[id];
            match op.kind {
                OpKind::CmpF if !asks || extrema.contains(&id) => {}
                OpKind::CmpF => return Ok(protect_comparison(b, id)),
                OpKind::Select => {}
                OpKind::Bitcast if asks && is_of_real.is_some() => {
                    op.attrs.mark(key::OPAQUE);
                }
                kind if asks || kind == OpKind::CopySign => withdraw(op, FINITE | FastMath::NSZ),
                _ => withdraw(op, FINITE),
            }
            Ok(Rewrite::Keep)
        })
    })
}

fn protect_comparison(b: &mut Builder, id: OpId) -> Rewrite {
    let op = &mut b.body[id];
    let Some(predicate @ (Ord | Uno)) = FloatPredicate::of(op) else {
        withdraw(op, FINITE | FastMath::NSZ);
        op.attrs.mark(key::HONORS_NANS);
        return Rewrite::Keep;
    };
    // A comparison would signal for a signalling NaN.
    let view::Binary { left, right } = op.view();
    let [left, right] = [left, right].map(|operand| {
        b.value(view::IsFpClass { operand, classes: Some(ANY_NAN) }.build(), Type::I1)
    });
    let mut answer = b.binary(OpKind::OrI, left, right);
    if predicate == Ord {
        let yes = b.int(1, Type::I1);
        answer = b.binary(OpKind::XorI, answer, yes);
    }
    b.replace(id, &[answer])
}
