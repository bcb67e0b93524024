//! The operations of a reduction that keep all their fast-math flags next to an inquiry, since LLVM
//! would not vectorise it otherwise.

use firabi_ir::FloatPredicate::{self, Ogt, Olt};
use firabi_ir::{Attr, Block, Body, Builder, Definition, Op, OpId, OpKind, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::OPAQUE;

/// Finds the comparisons that are only a part of `max` or `min`, whose result for a NaN Fortran leaves
/// open, and gives the selection their flags as well.
pub fn keep_extrema_fast(body: &mut Body) -> FxHashSet<OpId> {
    let (uses, mut comparisons) = (body.use_counts(), FxHashSet::default());
    for id in body.walk(Body::ROOT) {
        if let (OpKind::Select, &[condition, ref choices @ ..]) =
            (body[id].kind, &body[id].operands[..])
            && let Definition::Result(test) = body.definition(condition)
            && body[test].kind == OpKind::CmpF
            && matches!(FloatPredicate::of(&body[test]), Some(Ogt | Olt))
            && body[test].operands[..] == *choices
            && uses[condition.index()] == 1
            && let Some(flags) = body[test].attrs.get("fastmath")
        {
            body[id].attrs.set("fastmath", flags);
            comparisons.insert(test);
        }
    }
    comparisons
}

/// The additions in `if (.not. ieee_is_nan(x)) total = total + x` and its like, each with the position
/// of its term. With the term [hidden](hide), LLVM has nothing to fold by their flags, unless the total
/// itself starts as a constant that is not finite.
pub fn guarded_sums(body: &Body) -> FxHashMap<OpId, usize> {
    let mut sums = FxHashMap::default();
    for op in body.walk(Body::ROOT).into_iter().map(|op| &body[op]) {
        if !matches!(op.kind, OpKind::If | OpKind::CondBranch) || !asks(body, op.operands[0], 6) {
            continue;
        }
        let nested = op.regions.iter().flat_map(|&region| body.blocks(region)).copied();
        for block in nested.chain(op.successors.iter().map(|edge| edge.block)) {
            sums.extend(sums_in(body, block));
        }
    }
    sums
}

/// Whether a condition is made of a test of a class, within so many steps.
fn asks(body: &Body, condition: Value, steps: u8) -> bool {
    use OpKind::{AndI, Convert, IsFpClass, OrI, XorI};
    body.defining_op(condition).is_some_and(|op| match op.kind {
        Convert | AndI | OrI | XorI if steps > 0 => {
            op.operands.iter().any(|&operand| asks(body, operand, steps - 1))
        }
        kind => kind == IsFpClass,
    })
}

fn sums_in(body: &Body, block: Block) -> impl Iterator<Item = (OpId, usize)> {
    body.ops(block).windows(2).filter_map(|pair| {
        let (sum, user) = (&body[pair[0]], &body[pair[1]]);
        let is_fast = sum.kind == OpKind::AddF && sum.attrs.has_flag("fastmath", "fast");
        (is_fast && user.operands.first() == Some(&sum.result())).then_some(())?;
        let is_total = |&value: &Value| match (user.kind, body.defining_op(value)) {
            (OpKind::Store, Some(load)) => {
                load.kind == OpKind::Load && load.operands[0] == user.operands[1]
            }
            (kind, source) => kind == OpKind::Result && source.is_none(),
        };
        Some((pair[0], 1 - sum.operands.iter().position(is_total)?))
    })
}

/// The same real, of which LLVM knows nothing.
pub fn hide(b: &mut Builder, x: Value) -> Value {
    let bits = Type::int(b.ty(x).float_kind().map_or(64, |kind| kind.bits()));
    let bits = b.value(Op::new(OpKind::Bitcast, &[x]).with(OPAQUE, Attr::UNIT), bits);
    b.op(OpKind::Bitcast, &[bits], b.ty(x))
}
