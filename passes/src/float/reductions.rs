//! The operations of a reduction that keep all their fast-math flags next to an inquiry, since LLVM
//! would not vectorise it otherwise.

use firabi_ir::FloatPredicate::{Ogt, Olt};
use firabi_ir::dialect::FastMath;
use firabi_ir::{Block, Body, Builder, FloatPredicate, Op, OpId, OpKind, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

/// Finds the comparisons that are only a part of `max` or `min`, whose result for a NaN Fortran leaves
/// open, and gives the selection their flags as well.
pub fn keep_extrema_fast(body: &mut Body) -> FxHashSet<OpId> {
    let (uses, mut comparisons) = (body.use_counts(), FxHashSet::default());
    for id in body.walk(Body::ROOT) {
        if let Some(view::Select { condition, yes, no }) = body[id].try_view()
            && let Some(test) = body.definer(condition, OpKind::CmpF)
            && matches!(FloatPredicate::of(&body[test]), Some(Ogt | Olt))
            && let view::Binary { left, right } = body[test].view()
            && (left, right) == (yes, no)
            && uses[condition.index()] == 1
            && let Some(flags) = body[test].attrs.raw(key::FAST_MATH)
        {
            body[id].attrs.set(key::FAST_MATH, flags);
            comparisons.insert(test);
        }
    }
    comparisons
}

/// The additions in `if (.not. ieee_is_nan(x)) total = total + x` and its like, each with whether its
/// total is on the left. With the term [hidden](hide), LLVM has nothing to fold by their flags, unless the total
/// itself starts as a constant that is not finite.
pub fn guarded_sums(body: &Body) -> FxHashMap<OpId, bool> {
    let mut sums = FxHashMap::default();
    for op in body.all_ops() {
        let condition = (op.try_view().map(|view::If { condition, .. }| condition))
            .or_else(|| op.try_view().map(|view::CondBranch { condition }| condition));
        if !condition.is_some_and(|condition| asks(body, condition, 6)) {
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

fn sums_in(body: &Body, block: Block) -> impl Iterator<Item = (OpId, bool)> {
    body.ops(block).windows(2).filter_map(|pair| {
        let (sum, user) = (&body[pair[0]], &body[pair[1]]);
        (sum.kind == OpKind::AddF && sum.fast_math() == FastMath::FAST).then_some(())?;
        let is_total = |value: Value| match user.try_view() {
            Some(view::Store { value: stored, address }) => {
                stored == sum.result()
                    && body.made_by(value).is_some_and(|it: view::Load| it.address == address)
            }
            None => {
                user.kind == OpKind::Result
                    && user.view::<view::Yield>().values.first() == Some(&sum.result())
                    && body.defining_op(value).is_none()
            }
        };
        let view::Binary { left, right } = sum.view();
        (is_total(left) || is_total(right)).then(|| (pair[0], is_total(left)))
    })
}

/// The same real, of which LLVM knows nothing.
pub fn hide(b: &mut Builder, x: Value) -> Value {
    let bits = Type::int(b.ty(x).float_kind().map_or(64, |kind| kind.bits()));
    let bits = b.value(Op::new(OpKind::Bitcast, &[x]).marked(key::OPAQUE), bits);
    b.op(OpKind::Bitcast, &[bits], b.ty(x))
}
