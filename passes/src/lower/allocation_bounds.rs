//! Bounds and lengths in an `allocate` that are so large that flang's arithmetic on them wraps round.
//!
//! Each is replaced by the largest that does not, for which there is no memory either.

use firabi_ir::{Body, Op, OpId, OpKind, Value};

use crate::optimize::code::{Code, Term};

/// These take a descriptor, a dimension, a lower bound and an upper bound.
const SETTING_BOUNDS: [&str; 2] = ["_FortranAAllocatableSetBounds", "_FortranAPointerSetBounds"];
/// These take a descriptor and then a length, which they multiply by a kind of at most 4.
const SETTING_LENGTH: [&str; 2] =
    ["_FortranAAllocatableInitCharacterForAllocate", "_FortranAPointerNullifyCharacter"];

pub fn has_bounds(op: &Op) -> bool {
    match op.kind {
        OpKind::AllocMem => op.attrs.int("fir.must_be_heap").is_some_and(|it| it != 0),
        _ => sets(op, SETTING_BOUNDS, 4) || sets(op, SETTING_LENGTH, 5),
    }
}

fn sets(op: &Op, names: [&str; 2], arguments: usize) -> bool {
    op.callee().is_some_and(|it| names.contains(&it.as_str())) && op.operands.len() == arguments
}

/// For an operation that [has bounds](has_bounds), which comes next.
pub fn saturate(c: &Code, id: OpId) {
    let mut op = c.read(|body| body[id].clone());
    let long = |value: Value| Some(c.term(value)).filter(|it| it.ty().int_bits() == Some(64));
    if op.kind == OpKind::AllocMem {
        for extent in &mut op.operands {
            if let Some(wraps) = extent_wraps(c, *extent) {
                *extent = (!wraps).select(c.term(*extent), i64::MAX).value;
            }
        }
    } else if sets(&op, SETTING_LENGTH, 5) {
        op.operands[1] = long(op.operands[1]).map_or(op.operands[1], |it| it.min(1 << 60).value);
    } else if let (Some(lower), Some(upper)) = (long(op.operands[2]), long(op.operands[3])) {
        let fitting = (upper - lower + 1).is_above(0).select(upper, lower + (i64::MAX - 1));
        op.operands[3] = upper.is_below(lower).select(lower - 1, fitting).value;
    }
    c.build(|b| b.body[id].operands = op.operands);
}

/// flang writes an extent as `max(upper - lower + 1, 0)`, and folds a constant lower bound into the one.
fn extent_wraps<'c>(c: &'c Code, extent: Value) -> Option<Term<'c>> {
    let operands = |value, kind| c.read(|body: &Body| made_by(body, value, kind));
    let sum = operands(extent, OpKind::Select)?[1];
    let &[first, added] = &operands(sum, OpKind::AddI)?[..] else { return None };
    c.term(added).constant().filter(|&it| it > 0 && c.term(sum).ty() == firabi_ir::Type::INDEX)?;
    let is_ascending = match operands(first, OpKind::SubI).as_deref() {
        Some(&[upper, lower]) => !c.term(upper).is_below(c.term(lower)),
        _ => c.term(first).is_above(0),
    };
    Some(is_ascending & !c.term(sum).is_above(0))
}

fn made_by(body: &Body, value: Value, kind: OpKind) -> Option<Vec<Value>> {
    body.defining_op(value).filter(|op| op.kind == kind).map(|op| op.operands.to_vec())
}
