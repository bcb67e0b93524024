//! `ieee_fma` of reals of 16 bits, which flang's front end computes in single precision and so would
//! round twice.

use firabi_ir::OpKind::{AddF, Bitcast, Convert, Fma, MulF};
use firabi_ir::{Body, Definition, Module, OpId, Result, Rewrite, Type, Value};
use rustc_hash::FxHashMap;

use crate::optimize::code::{self, Code, Term};
use crate::support::Context;
use crate::support::callees::for_each_caller;
use crate::support::expansion::may_contain;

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
            let operands = [0, 1, 2].map(|at| b.body[id].operands[at]);
            let value = code::write(b, callees, context.layouts, |c| {
                exactly_enough(c, operands).to(short).to(Type::F32).value
            });
            Ok(b.replace(id, &[value]))
        })
    })
}

/// Those whose operands come from one short type, and whose result only goes back to it.
fn short_fmas(body: &Body) -> FxHashMap<OpId, Type> {
    let uses = body.use_counts();
    let narrowed = |id: OpId| {
        (body[id].kind == Convert).then_some(())?;
        let (wide, short) = (body[id].operands[0], body.ty(body[id].result()));
        let Definition::Result(fma) = body.definition(wide) else { return None };
        let is_widened = |&value: &Value| {
            body.defining_op(value)
                .is_some_and(|op| op.kind == Convert && body.ty(op.operands[0]) == short)
        };
        (body[fma].kind == Fma
            && body.ty(wide) == Type::F32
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
fn exactly_enough<'c>(c: &'c Code, operands: [Value; 3]) -> Term<'c> {
    let [x, y, z] = operands.map(|value| c.term(value).to(Type::F64));
    let product = x.binary(MulF, y);
    let [product_bits, bits] = [product, z].map(|it| c.op(Bitcast, &[it], Type::I64));
    let (size, least) = (bits & i64::MAX, (product_bits & i64::MAX) - (30_i64 << 52));
    let raised = size.equals(0).select(bits, size.max(least) | bits & i64::MIN);
    product.binary(AddF, c.op(Bitcast, &[raised], Type::F64))
}
