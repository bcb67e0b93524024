//! `complex`: arithmetic on complex numbers becomes arithmetic on their parts, or library calls.

use firabi_abi::Arch;
use firabi_ir::{FloatKind, FloatPredicate, Module, Op, OpKind, Result, Type, TypeKind, key, view};

use crate::build::expansion::expand;
use crate::build::floats::library_kind;
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::runtime;
use crate::flang::runtime::Entry;

/// The real and the imaginary part.
type Parts<'c> = [Term<'c>; 2];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| is_arithmetic(kind) || c_function(kind).is_some();
    expand(module, context, is_wanted, |c, op| {
        c.keep_fast_math_of(op);
        Ok(Some(match c_function(op.kind) {
            Some(stem) => c.call_c_function(stem, op)?,
            None if op.kind == OpKind::ComplexPowI => integer_power(c, op)?,
            None if op.kind == OpKind::CmpC => compare(c, op)?,
            None if op.attrs.holds(key::FULL_RANGE) => full_range_quotient(c, op),
            None => arithmetic(c, op, context.options.limited_complex_range),
        }))
    })
}

fn is_arithmetic(kind: OpKind) -> bool {
    use OpKind::*;
    matches!(kind, AddC | SubC | MulC | DivC | NegC | CmpC)
        || matches!(kind, ComplexAdd | ComplexSub | ComplexMul | ComplexDiv | ComplexNeg)
        || matches!(kind, ComplexCreate | ComplexRe | ComplexIm | ComplexConj | ComplexPowI)
}

fn c_function(kind: OpKind) -> Option<&'static str> {
    Some(match kind {
        OpKind::ComplexAbs => "cabs",
        OpKind::ComplexSqrt => "csqrt",
        OpKind::ComplexExp => "cexp",
        OpKind::ComplexLog => "clog",
        OpKind::ComplexSin => "csin",
        OpKind::ComplexCos => "ccos",
        OpKind::ComplexTan => "ctan",
        OpKind::ComplexTanh => "ctanh",
        OpKind::ComplexPow => "cpow",
        _ => return None,
    })
}

fn both_sides<'c>(c: &'c Code, op: &Op) -> [Parts<'c>; 2] {
    let view::Binary { left, right } = op.view();
    [left, right].map(|side| c.term(side).parts())
}

fn integer_power<'c>(c: &'c Code, op: &Op) -> Result<Term<'c>> {
    let view::Power { base, exponent } = op.view();
    let exponent_type = match c.term(exponent).ty().int_bits() {
        Some(..=32) => Type::I32,
        Some(..=64) => Type::I64,
        _ => {
            let wide = c.term(exponent);
            let is_beyond = !wide.to(Type::I64).to(wide.ty()).equals(wide);
            c.stop_if(is_beyond, "the exponent of a complex power needs more than 64 bits");
            Type::I64
        }
    };
    let (name, part) =
        runtime::complex_power(library_kind(c.result_type(op)), exponent_type == Type::I64);
    let working = Type::new(TypeKind::Complex(Type::float(part)));
    Ok(c.call_on_reals(
        &name,
        &[c.term(base).to(working), c.term(exponent).to(exponent_type)],
        working,
    ))
}

/// What flang's front end writes for a division without fast-math.
fn full_range_quotient<'c>(c: &'c Code, op: &Op) -> Term<'c> {
    let (ty, arch) = (c.result_type(op), c.layouts.target().arch());
    let name = match ty.complex_part().and_then(Type::float_kind) {
        Some(FloatKind::F32) => Entry::DivideSingle.symbol(),
        Some(FloatKind::F64) => Entry::DivideDouble.symbol(),
        Some(FloatKind::F80) => "__divxc3",
        // Elsewhere that name is missing, or stands for another format.
        Some(FloatKind::F128) if matches!(arch, Arch::X86_64 | Arch::AArch64) => "__divtc3",
        _ => return arithmetic(c, op, false),
    };
    c.call_on_reals(name, both_sides(c, op).as_flattened(), ty)
}

fn arithmetic<'c>(c: &'c Code, op: &Op, has_limited_range: bool) -> Term<'c> {
    use OpKind as K;
    let parts = if let Some(view::Unary { operand }) = op.try_view() {
        let [real, imaginary] = c.term(operand).parts();
        match op.kind {
            K::ComplexRe => return real,
            K::ComplexIm => return imaginary,
            K::ComplexConj => [real, -imaginary],
            _ => [-real, -imaginary],
        }
    } else if op.kind == K::ComplexCreate {
        let view::Binary { left, right } = op.view();
        [c.term(left), c.term(right)]
    } else {
        let [x @ [xr, xi], y @ [yr, yi]] = both_sides(c, op);
        match op.kind {
            K::AddC | K::ComplexAdd => [xr + yr, xi + yi],
            K::SubC | K::ComplexSub => [xr - yr, xi - yi],
            K::MulC | K::ComplexMul => [xr * yr - xi * yi, xr * yi + xi * yr],
            K::ComplexDiv if !has_limited_range => divide_scaled(x, y),
            _ => {
                // The schoolbook formula, which overflows when the square of the divisor does.
                let norm = yr * yr + yi * yi;
                [xr * yr + xi * yi, xi * yr - xr * yi].map(|part| part / norm)
            }
        }
    };
    c.aggregate(&parts, c.result_type(op))
}

fn compare<'c>(c: &'c Code, op: &Op) -> Result<Term<'c>> {
    let (predicate, joint) = match FloatPredicate::of(op) {
        Some(equal @ (FloatPredicate::Oeq | FloatPredicate::Ueq)) => (equal, OpKind::AndI),
        Some(unequal @ (FloatPredicate::Une | FloatPredicate::One)) => (unequal, OpKind::OrI),
        _ => return Err(op.location.error("complex numbers are only equal or unequal")),
    };
    let [[xr, xi], [yr, yi]] = both_sides(c, op);
    Ok(xr.compare_floats(predicate, yr).binary(joint, xi.compare_floats(predicate, yi)))
}

/// Smith's method, which scales by the larger part of the divisor.
fn divide_scaled<'c>(x: Parts<'c>, y: Parts<'c>) -> Parts<'c> {
    let [real_size, imaginary_size] = y.map(|part| part.unary(OpKind::AbsF));
    let is_steep = real_size.compare_floats(FloatPredicate::Olt, imaginary_size);
    // Turning both numbers by a right angle keeps the quotient and makes the real part the larger.
    let [[xr, xi], [yr, yi]] = [x, y].map(|[real, imaginary]| {
        let negated = -real;
        [is_steep.select(imaginary, real), is_steep.select(negated, imaginary)]
    });
    let ratio = yi / yr;
    let norm = yr + yi * ratio;
    [xr + xi * ratio, xi - xr * ratio].map(|part| part / norm)
}
