//! Takes back the formulas that flang's front end chooses under fast-math, for a strict function.

use firabi_ir::OpKind::{ComplexDiv, Convert, DivF, MulF, RemF, SubF};
use firabi_ir::{Attr, Body, Definition, OpId, Result, Rewrite, Signedness, TypeKind};
use rustc_hash::FxHashSet;

use super::attributes::FULL_RANGE;
use crate::support::floats::Flags;

pub fn undo(body: &mut Body) -> Result<()> {
    let mut steps = FxHashSet::default();
    for id in body.walk(Body::ROOT) {
        if body[id].kind == ComplexDiv && Flags::of(&body[id]).allow_approximation() {
            body[id].attrs.set(FULL_RANGE, Attr::UNIT);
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
    let source = |user: OpId, at: usize, kind| match body.definition(body[user].operands[at]) {
        Definition::Result(op) if body[op].kind == kind => Some(op),
        _ => None,
    };
    (body[id].kind == SubF).then_some(())?;
    let product = source(id, 1, MulF)?;
    let whole = source(product, 0, Convert)?;
    let integer = source(whole, 0, Convert)?;
    let division = source(integer, 0, DivF)?;
    let ty = body.ty(body[integer].result());
    (matches!(ty.kind(), TypeKind::Int { sign: Signedness::Signed, .. })
        && body[division].operands[..] == [body[id].operands[0], body[product].operands[1]])
    .then_some([division, integer, whole, product])
}
