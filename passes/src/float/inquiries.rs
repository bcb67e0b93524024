//! Keeps `ieee_is_nan`, `ieee_class` and their like right and quiet.
//!
//! Under fast-math, an operation that meets a NaN or an infinity gives poison, and LLVM answers any
//! question about that as it likes. So in a module that asks such questions, no operation that makes
//! a value keeps that promise, since inlining may bring it next to the question. The other fast-math
//! flags stay, and with them vectorised reductions.

use firabi_ir::FloatPredicate::{self, Ord, Uno};
use firabi_ir::{Attr, Body, Builder, Module, Op, OpId, OpKind, Result, Rewrite, Type, Value};
use rayon::prelude::*;

use super::attributes::{HONORS_NANS, NO_ESTIMATES, OPAQUE};
use super::reductions::{guarded_sums, hide, keep_extrema_fast};
use super::withdraw;
use crate::support::for_each_definition;

/// Classes as `llvm.is.fpclass` numbers them.
const SIGNALING_NAN: i128 = 1;
const ANY_NAN: i128 = 3;

pub fn is_signaling_test(op: &Op) -> bool {
    op.kind == OpKind::IsFpClass && op.attrs.int("bit") == Some(SIGNALING_NAN)
}

/// flang expands these procedures before it prints FIR, so they are known by what they leave behind.
fn is_inquiry(op: &Op) -> bool {
    let starts_with = |attribute, prefix| {
        op.attrs.symbol(attribute).is_some_and(|name| name.as_str().starts_with(prefix))
    };
    match op.kind {
        OpKind::IsFpClass => true,
        OpKind::CmpF => matches!(FloatPredicate::of(op), Some(Ord | Uno)),
        OpKind::AddressOf => starts_with("symbol", "_FortranAIeee"),
        OpKind::Call => starts_with("callee", "llvm.nearbyint."),
        _ => false,
    }
}

fn has_inquiry(body: &Body) -> bool {
    body.walk(Body::ROOT).into_iter().any(|op| is_inquiry(&body[op]))
}

fn may_estimate(body: &Body) -> bool {
    body.walk(Body::ROOT).into_iter().any(|op| {
        ["fast", "arcp", "afn"].iter().any(|flag| body[op].attrs.has_flag("fastmath", flag))
    })
}

/// Code that `may_be_inlined_elsewhere` can end up next to another file's question.
pub fn protect(module: &mut Module, may_be_inlined_elsewhere: bool) -> Result<()> {
    // `ieee_copy_sign` leaves nothing behind that `sign` does not.
    let uses_module = module.globals().any(|it| it.name.as_str().contains("_QMieee_arithmetic"));
    let bodies: Vec<_> = module.functions().map(|function| &function.body).collect();
    if !may_be_inlined_elsewhere && !uses_module && !bodies.into_par_iter().any(has_inquiry) {
        return Ok(());
    }
    for_each_definition(module, |function| {
        if may_estimate(&function.body) {
            function.attrs.set(NO_ESTIMATES, Attr::UNIT);
        }
        let body = &mut function.body;
        let (asks, extrema) = (has_inquiry(body), keep_extrema_fast(body));
        let sums = guarded_sums(body);
        body.rewrite(|b, id| {
            if let Some(&term) = sums.get(&id) {
                b.body[id].operands[term] = hide(b, b.body[id].operands[term]);
                return Ok(Rewrite::Keep);
            }
            let is_of_real = b.body[id].operands.first().and_then(|&it| b.ty(it).float_kind());
            let op = &mut b.body[id];
            match op.kind {
                OpKind::CmpF if !asks || extrema.contains(&id) => {}
                OpKind::CmpF => return Ok(protect_comparison(b, id)),
                OpKind::Select => {}
                OpKind::Bitcast if asks && is_of_real.is_some() => {
                    op.attrs.set(OPAQUE, Attr::UNIT);
                }
                kind if asks || kind == OpKind::CopySign => withdraw(op, &["nnan", "ninf", "nsz"]),
                _ => withdraw(op, &["nnan", "ninf"]),
            }
            Ok(Rewrite::Keep)
        })
    })
}

fn protect_comparison(b: &mut Builder, id: OpId) -> Rewrite {
    let op = &mut b.body[id];
    let Some(predicate @ (Ord | Uno)) = FloatPredicate::of(op) else {
        withdraw(op, &["nnan", "ninf", "nsz"]);
        op.attrs.set(HONORS_NANS, Attr::UNIT);
        return Rewrite::Keep;
    };
    // A comparison would signal for a signalling NaN.
    let [left, right] = [op.operands[0], op.operands[1]].map(|operand| is_nan(b, operand));
    let mut answer = b.binary(OpKind::OrI, left, right);
    if predicate == Ord {
        let yes = b.int(1, Type::I1);
        answer = b.binary(OpKind::XorI, answer, yes);
    }
    b.replace(id, &[answer])
}

fn is_nan(b: &mut Builder, x: Value) -> Value {
    b.value(Op::new(OpKind::IsFpClass, &[x]).with("bit", Attr::int(ANY_NAN, Type::I32)), Type::I1)
}
