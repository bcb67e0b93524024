//! Takes back the formulas that flang's front end chooses under fast-math, for a strict function.

use firabi_ir::OpKind::{ComplexDiv, Convert, DivF, MulF, RemF, SubF};
use firabi_ir::dialect::FastMath;
use firabi_ir::{Body, OpId, Result, Rewrite, Signedness, TypeKind, key, view};
use rustc_hash::FxHashSet;

pub fn undo(body: &mut Body) -> Result<()> {
    let mut steps = FxHashSet::default();
    for id in body.walk(Body::ROOT) {
        if body[id].kind == ComplexDiv && body[id].fast_math().contains(FastMath::AFN) {
            body[id].attrs.mark(key::FULL_RANGE);
        } else if let Some(found @ [division, ..]) = steps_of_mod(body, id) {
            body[id].kind = RemF;
            body[id].operands = body[division].operands.clone();
            steps.extend(found);
        }
    }
    if steps.is_empty() {
        return Ok(());
    }
    // Unused, they would still raise their exceptions. Users come first, so each chain goes whole.
    let mut uses = body.use_counts();
    let mut unused = FxHashSet::default();
    for id in body.walk(Body::ROOT).into_iter().rev().filter(|id| steps.contains(id)) {
        if uses[body[id].result().index()] == 0 {
            unused.insert(id);
            body[id].operands.iter().for_each(|operand| uses[operand.index()] -= 1);
        }
    }
    body.rewrite(|_, id| Ok(if unused.contains(&id) { Rewrite::Done } else { Rewrite::Keep }))
}

/// What leads up to the subtraction in `a - int(a / p) * p`, if that stands for `mod`. Only there is
/// the integer's type marked as signed.
fn steps_of_mod(body: &Body, id: OpId) -> Option<[OpId; 4]> {
    let view::Binary { left: dividend, right } =
        body[id].try_view().filter(|_| body[id].kind == SubF)?;
    let product = body.definer(right, MulF)?;
    let view::Binary { left: factor, right: divisor } = body[product].view();
    let source = |conversion: OpId| body[conversion].view::<view::Convert>().source;
    let whole = body.definer(factor, Convert)?;
    let integer = body.definer(source(whole), Convert)?;
    let division = body.definer(source(integer), DivF)?;
    let view::Binary { left, right } = body[division].view();
    let is_signed =
        matches!(body.ty(source(whole)).kind(), TypeKind::Int { sign: Signedness::Signed, .. });
    (is_signed && (left, right) == (dividend, divisor))
        .then_some([division, integer, whole, product])
}
