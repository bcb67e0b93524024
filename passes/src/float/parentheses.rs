//! A product in parentheses is rounded before anything is added to it.
//!
//! Fortran treats an expression in parentheses as a value of its own, so `(a * b) + c` must not become
//! a fused multiply-add. Code that measures a rounding error depends on that. Fast-math lifts the rule.

use firabi_ir::dialect::FastMath;
use firabi_ir::{Body, Definition, OpId, OpKind, Value, view};

use super::withdraw;

/// `-fprotect-parens`: neither what is in parentheses nor what uses it is regrouped.
pub fn keep_groups(body: &mut Body) {
    let mut bordering = Vec::new();
    for id in body.walk(Body::ROOT) {
        for group in body[id].uses().filter_map(|it| body.defined_as(it, OpKind::NoReassoc)) {
            bordering.push(id);
            if let Definition::Result(inner) = body.definition(group.view::<view::Unary>().operand)
            {
                bordering.push(inner);
            }
        }
    }
    bordering.into_iter().for_each(|id| withdraw(&mut body[id], FastMath::REASSOC));
}

pub fn protect(body: &mut Body) {
    if !body.may_contain(|kind| kind == OpKind::NoReassoc) {
        return;
    }
    let mut unfused = Vec::new();
    for op in body.all_ops() {
        match op.kind {
            OpKind::NoReassoc => unfused.extend(enclosed_product(body, op.result())),
            // LLVM moves a negation out of a product, and gives the new product the sum's flags.
            OpKind::AddF | OpKind::SubF => {
                let view::Binary { left, right } = op.view();
                if [left, right].into_iter().any(|it| enclosed_product(body, it).is_some())
                    && let Definition::Result(sum) = body.definition(op.result())
                {
                    unfused.push(sum);
                }
            }
            _ => {}
        }
    }
    for id in unfused {
        if !body[id].fast_math().contains(FastMath::REASSOC) {
            withdraw(&mut body[id], FastMath::CONTRACT);
        }
    }
}

/// The multiplication in parentheses that gives `value`, or its negative.
fn enclosed_product(body: &Body, mut value: Value) -> Option<OpId> {
    let mut is_enclosed = false;
    loop {
        let Definition::Result(op) = body.definition(value) else { return None };
        match body[op].kind {
            OpKind::NoReassoc => is_enclosed = true,
            OpKind::NegF => {}
            // LLVM makes a product of a division by a power of two, and of a small power.
            OpKind::MulF | OpKind::DivF | OpKind::PowF | OpKind::FPowI if is_enclosed => {
                return Some(op);
            }
            _ => return None,
        }
        value = body[op].view::<view::Unary>().operand;
    }
}
