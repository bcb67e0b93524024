//! `ieee_fma` of reals of 16 bits, which flang's front end computes in single precision and so would
//! round twice.

use firabi_ir::OpKind::Fma;
use firabi_ir::{Body, Module, OpId, Result, Rewrite, Type, Value, view};
use rustc_hash::FxHashMap;

use crate::analysis::origin::before_conversion;
use crate::build::callees::for_each_caller;
use crate::build::expansion::{may_contain, replace};
use crate::build::{Code, Term};
use crate::context::Context;

pub fn round_once(module: &mut Module, context: &Context) -> Result<()> {
    if !may_contain(module, |kind| kind == Fma) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let short_types = short_fmas(&function.body);
        if short_types.is_empty() {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            let Some(&short) = short_types.get(&id) else { return Ok(Rewrite::Keep) };
            replace(b, callees, id, |c, op| Ok(Some(exactly_enough(c, op.view()).to(short))))
        })
    })
}

/// Those whose operands come from one short type, and whose result only goes back to it.
fn short_fmas(body: &Body) -> FxHashMap<OpId, Type> {
    let uses = body.use_counts();
    let narrowed = |id: OpId| {
        let view::Convert { source: wide } = body[id].try_view()?;
        let (fma, short) = (body.definer(wide, Fma)?, body.ty(body[id].result()));
        let is_widened = |&value: &Value| body.ty(before_conversion(body, value)) == short;
        (body.ty(wide) == Type::F32
            && short.float_kind()?.bits() == 16
            && uses[wide.index()] == 1
            && body[fma].operands.iter().all(is_widened))
        .then_some((fma, short))
    };
    body.walk(Body::ROOT).into_iter().filter_map(narrowed).collect()
}

/// A double that rounds as `x * y + z` does. The product is exact, with 22 digits at most. Of an addend
/// far below its last digit only the sign matters, so that is raised to where the sum has room for it.
/// A product far below the addend can be lost, since it cannot bring the sum near a tie.
fn exactly_enough<'c>(c: &'c Code, fma: view::Fma) -> Term<'c> {
    let [x, y, z] = [fma.left, fma.right, fma.addend].map(|value| c.term(value).to(Type::F64));
    let product = x * y;
    let [product_bits, bits] = [product, z].map(|it| it.bits_as(Type::I64));
    let (size, least) = (bits & i64::MAX, (product_bits & i64::MAX) - (30_i64 << 52));
    let raised = size.equals(0).select(bits, size.max(least) | bits & i64::MIN);
    product + raised.bits_as(Type::F64)
}
