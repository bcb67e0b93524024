//! `small-powers`: when optimising, powers with a small constant exponent become products.
//!
//! The products are taken in the order of the routines that they replace, so they round alike. Those
//! for a real base may move as freely as `llvm.powi` could; those for a complex one are pinned to the
//! place of the call. Formulas that round differently are for fast-math, and for GPUs, which have no
//! library to call.

use firabi_ir::OpKind::{AddF, MulF, SubF};
use firabi_ir::{Attr, Builder, FloatPredicate, Module, Op, OpKind, Result, Rewrite, Type, Value};

use crate::optimize::code::{self, Code, Term};
use crate::support::Context;
use crate::support::expansion::expand;
use crate::support::floats::{Flags, can_imitate_library};

const MOST_FACTORS: u128 = 8;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind::{ComplexPowI, FPowI, IPowI, PowF};
    let target = context.layouts.target();
    let is_wanted = |kind| matches!(kind, PowF | FPowI | IPowI | ComplexPowI);
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        let may_differ = Flags::of(&op).allow_approximation() || target.is_gpu();
        let value = match op.kind {
            PowF if may_differ => real_exponent(b, &op),
            PowF => None,
            ComplexPowI if !may_differ => {
                code::write(b, callees, context.layouts, |c| Some(complex_power(c, &op)?.value))
            }
            // These call a strict function, whose division LLVM cannot move ahead of a test.
            FPowI if !may_differ && is_wide_and_negative(b, op.operands[1]) => None,
            _ => integer_exponent(b, &op),
        };
        Ok(value.map_or(Rewrite::Keep, |value| b.replace(id, &[value])))
    })
}

fn is_wide_and_negative(b: &Builder, exponent: Value) -> bool {
    b.ty(exponent).int_bits() > Some(32) && b.body.constant_int(exponent).is_some_and(|it| it < 0)
}

/// `base` to a positive power, by squaring from the exponent's lowest bit up.
fn by_squaring<T: Copy>(mut base: T, exponent: u128, mut multiply: impl FnMut(T, T) -> T) -> T {
    for _ in 0..exponent.trailing_zeros() {
        base = multiply(base, base);
    }
    let mut product = base;
    for bit in exponent.trailing_zeros() + 1..=exponent.ilog2() {
        base = multiply(base, base);
        if exponent >> bit & 1 == 1 {
            product = multiply(product, base);
        }
    }
    product
}

/// A product with a NaN in it is left to the runtime, which may recover an infinity.
fn complex_power<'c>(c: &'c Code, op: &Op) -> Option<Term<'c>> {
    let (ty, exponent) = (c.term(op.result()).ty(), c.term(op.operands[1]).constant()?);
    let exponent = u128::try_from(exponent).ok().filter(|it| (1..=MOST_FACTORS).contains(it))?;
    can_imitate_library(c.layouts.target(), ty.complex_part()?).then_some(())?;
    let base = [0, 1].map(|at| c.value(|b| b.extract(op.operands[0], at)).pinned());
    let parts = by_squaring(base, exponent, |[xr, xi], [yr, yi]| {
        let real = xr.binary(MulF, yr).binary(SubF, xi.binary(MulF, yi));
        // Pinned at each step, or LLVM would add and subtract in both lanes of a vector.
        [real, xr.binary(MulF, yi).binary(AddF, xi.binary(MulF, yr))].map(Term::pinned)
    });
    let product = || vec![c.value(|b| b.aggregate(&parts.map(|part| part.value), ty))];
    let is_number = parts[0].compare_floats(FloatPredicate::Ord, parts[1]);
    Some(c.choose_likely(is_number, product, || vec![c.value(|b| b.value(op.clone(), ty))])[0])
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
    if exponent == 0 {
        return Some(one(b, ty));
    }
    let product = by_squaring(x, exponent.unsigned_abs(), |x, y| flags.op(b, multiply, &[x, y]));
    if exponent > 0 {
        return Some(product);
    }
    let one = one(b, ty);
    Some(flags.op(b, divide, &[one, product]))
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
