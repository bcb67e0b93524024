//! `overflow-repairs`: mends flang's inline code for intrinsics, where it forgets that sums wrap round.

use firabi_ir::dialect::Overflow;
use firabi_ir::{Body, IntPredicate, Module, Op, OpKind, Result, Rewrite, key, view};

use crate::context::{Context, for_each_definition};
use crate::flang::names;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        // `cshift` promises that sums with negative shifts do not wrap as unsigned numbers.
        let is_promised =
            |op: &Op| op.attrs.or_empty(key::OVERFLOW) == Overflow::NSW.union(Overflow::NUW);
        let dim = |body: &Body, op: &Op| {
            difference_of_dim(body, op).filter(|_| !context.options.wraps_integers)
        };
        let is_flangs = names::is_unique(function.name) || function.attrs.holds(key::BINDC_NAME);
        if !is_flangs
            || !function
                .body
                .all_ops()
                .any(|op| is_promised(op) || dim(&function.body, op).is_some())
        {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if is_promised(&b.body[id]) {
                b.body[id].attrs.write(key::OVERFLOW, Overflow::NSW);
            } else if let Some(view::Binary { left, right }) = dim(b.body, &b.body[id]) {
                let (condition, old) =
                    (b.compare(IntPredicate::Sgt, left, right), b.body[id].view());
                b.body[id].set_operands(&view::Select { condition, ..old });
            }
            Ok(Rewrite::Keep)
        })
    })
}

/// `dim(x, y)` asks whether `x - y` is positive, which it may seem to be if `x` is far below `y`. A user's
/// `max(x - y, 0)` looks the same, and may not overflow.
fn difference_of_dim(body: &Body, op: &Op) -> Option<view::Binary> {
    let view::Select { condition, yes, no } = op.try_view()?;
    let (test, difference) =
        (body.defined_as(condition, OpKind::CmpI)?, body.defined_as(yes, OpKind::SubI)?);
    let is_dim = body.ty(yes) != firabi_ir::Type::INDEX
        && test.attrs.read(key::PREDICATE) == Some(IntPredicate::Sgt as u64)
        && test.operands[..] == [yes, no]
        && body.constant_int(no) == Some(0);
    is_dim.then(|| difference.view())
}
