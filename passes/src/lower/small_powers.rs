//! `small-powers`: when optimising, powers with a small constant exponent become products.
//!
//! The products are taken in the order of the routines that they replace, so they round alike. Those
//! for a real base may move as freely as `llvm.powi` could; those for a complex one are pinned to the
//! place of the call. Formulas that round differently are for fast-math, and for GPUs, which have no
//! library to call.

use firabi_ir::dialect::FastMath;
use firabi_ir::{Attr, FloatPredicate, Module, Op, OpKind, Result, Type, view};

use crate::build::expansion::expand;
use crate::build::floats::can_imitate_library;
use crate::build::{Code, Term};
use crate::context::Context;

const MOST_FACTORS: u128 = 8;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind::{ComplexPowI, FPowI, IPowI, PowF};
    let is_wanted = |kind| matches!(kind, PowF | FPowI | IPowI | ComplexPowI);
    expand(module, context, is_wanted, |c, op| {
        let view::Power { base, exponent } = op.view();
        let (base, exponent) = (c.term(base), c.term(exponent));
        let may_differ = op.fast_math().contains(FastMath::AFN) || c.layouts.target().is_gpu();
        if op.kind == ComplexPowI && !may_differ {
            return Ok(complex_power(c, op, base, exponent));
        }
        // A routine would round its last product, so that must not be fused with an addition.
        if may_differ {
            c.keep_fast_math_of(op);
        } else {
            c.set_fast_math(op.fast_math() - FastMath::CONTRACT);
        }
        let is_negative = exponent.constant().is_some_and(|it| it < 0);
        Ok(match op.kind {
            PowF if may_differ => real_exponent(c, base, exponent),
            PowF => None,
            // An integer's square may wrap round to zero, which must not be divided by.
            IPowI if is_negative => None,
            // These call a strict function, whose division LLVM cannot move ahead of a test.
            FPowI if is_negative && !may_differ && exponent.ty().int_bits() > Some(32) => None,
            _ => integer_exponent(c, base, exponent),
        })
    })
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
fn complex_power<'c>(c: &'c Code, op: &Op, base: Term<'c>, exponent: Term) -> Option<Term<'c>> {
    let exponent =
        u128::try_from(exponent.constant()?).ok().filter(|it| (1..=MOST_FACTORS).contains(it))?;
    can_imitate_library(c.layouts.target(), base.ty().complex_part()?).then_some(())?;
    // Pinned at each step, or LLVM would add and subtract in both lanes of a vector.
    let parts = by_squaring(base.parts().map(Term::pinned), exponent, |[xr, xi], [yr, yi]| {
        [xr * yr - xi * yi, xr * yi + xi * yr].map(Term::pinned)
    });
    let is_number = parts[0].compare_floats(FloatPredicate::Ord, parts[1]);
    Some(
        c.choose_likely(
            is_number,
            || vec![c.aggregate(&parts, base.ty())],
            || c.push_again(op.clone()),
        )[0],
    )
}

fn real_exponent<'c>(c: &'c Code, x: Term<'c>, exponent: Term) -> Option<Term<'c>> {
    let view::Constant { value } = c.read(|body| body.made_by(exponent.value))?;
    let known = [1.0, 2.0, 3.0, -1.0, 0.5, -0.5, 0.75];
    let root = |x: Term<'c>| x.unary(OpKind::Sqrt);
    Some(match known.into_iter().find(|&it| value == Attr::float(it, x.ty()))? {
        1.0 => x,
        2.0 => x * x,
        3.0 => x * (x * x),
        -1.0 => one(c, x.ty()) / x,
        0.5 => root(x),
        -0.5 => one(c, x.ty()) / root(x),
        _ => {
            let half = root(x);
            half * root(half)
        }
    })
}

fn integer_exponent<'c>(c: &'c Code, x: Term<'c>, exponent: Term) -> Option<Term<'c>> {
    let exponent = exponent.constant().filter(|it| it.unsigned_abs() <= MOST_FACTORS)?;
    if exponent == 0 {
        return Some(one(c, x.ty()));
    }
    let product = by_squaring(x, exponent.unsigned_abs(), |x, y| x * y);
    Some(if exponent > 0 { product } else { one(c, x.ty()) / product })
}

fn one<'c>(c: &'c Code, ty: Type) -> Term<'c> {
    match ty.complex_part() {
        Some(part) => c.aggregate(&[1.0, 0.0].map(|value| c.float(value, part)), ty),
        None if ty.float_kind().is_some() => c.float(1.0, ty),
        None => c.int(1, ty),
    }
}
