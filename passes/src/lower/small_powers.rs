//! `small-powers`: when optimising, powers with a small constant exponent become products, quotients
//! and square roots. Fortran allows any equivalent formula; these are flang's, so results agree.

use firabi_ir::{Attr, Builder, Module, Op, OpKind, Result, Rewrite, Type, Value};

use crate::support::Context;
use crate::support::expansion::expand;
use crate::support::floats::Flags;

const MOST_FACTORS: u128 = 8;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind::{ComplexPowI, FPowI, IPowI, PowF};
    let is_wanted = |kind| matches!(kind, PowF | FPowI | IPowI | ComplexPowI);
    expand(module, context, is_wanted, |b, _, id| {
        let op = b.body[id].clone();
        let value = if op.kind == PowF { real_exponent(b, &op) } else { integer_exponent(b, &op) };
        Ok(value.map_or(Rewrite::Keep, |value| b.replace(id, &[value])))
    })
}

fn real_exponent(b: &mut Builder, op: &Op) -> Option<Value> {
    let (flags, x, ty) = (Flags::of(op), op.operands[0], b.ty(op.result()));
    let constant = b.body.defining_op(op.operands[1]).filter(|op| op.kind == OpKind::Constant)?;
    let stated = constant.attrs.get("value")?;
    let is = |exponent| stated == Attr::float(exponent, ty);
    let root = |b: &mut Builder, x| flags.op(b, OpKind::Sqrt, &[x]);
    let inverse = |b: &mut Builder, x| {
        let one = b.float(1.0, ty);
        flags.op(b, OpKind::DivF, &[one, x])
    };
    Some(if let Some(factors) = (1..=3).find(|&factors| is(f64::from(factors))) {
        (1..factors).fold(x, |product, _| flags.op(b, OpKind::MulF, &[x, product]))
    } else if is(-1.0) {
        inverse(b, x)
    } else if is(0.5) {
        root(b, x)
    } else if is(-0.5) {
        let half = root(b, x);
        inverse(b, half)
    } else if is(0.75) {
        let half = root(b, x);
        let quarter = root(b, half);
        flags.op(b, OpKind::MulF, &[half, quarter])
    } else {
        return None;
    })
}

fn integer_exponent(b: &mut Builder, op: &Op) -> Option<Value> {
    let (flags, x, ty) = (Flags::of(op), op.operands[0], b.ty(op.result()));
    let exponent = b.body.constant_int(op.operands[1])?;
    let (multiply, divide) = match op.kind {
        // An integer's square may wrap round to zero, which must not be divided by.
        OpKind::IPowI if exponent < 0 => return None,
        _ if exponent.unsigned_abs() > MOST_FACTORS => return None,
        OpKind::IPowI => (OpKind::MulI, OpKind::DivSI),
        OpKind::FPowI => (OpKind::MulF, OpKind::DivF),
        _ => (OpKind::ComplexMul, OpKind::ComplexDiv),
    };
    let product = (1..exponent.abs()).fold(x, |product, _| flags.op(b, multiply, &[product, x]));
    Some(match exponent {
        1.. => product,
        0 => one(b, ty),
        _ => {
            let one = one(b, ty);
            flags.op(b, divide, &[one, product])
        }
    })
}

fn one(b: &mut Builder, ty: Type) -> Value {
    match ty.complex_part() {
        Some(part) => {
            let parts = [1.0, 0.0].map(|value| b.float(value, part));
            b.aggregate(&parts, ty)
        }
        None if ty.float_kind().is_some() => b.float(1.0, ty),
        None => b.int(1, ty),
    }
}
