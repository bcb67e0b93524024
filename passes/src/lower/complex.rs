//! `complex`: arithmetic on complex numbers becomes arithmetic on their parts, or library calls.

use firabi_abi::Arch;
use firabi_ir::OpKind::{AbsF, AddF, DivF, MulF, NegF, SubF};
use firabi_ir::{
    Builder, FloatKind, FloatPredicate, Module, Op, OpKind, Result, Type, TypeKind, Value,
};

use crate::float::attributes::FULL_RANGE;
use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::expand;
use crate::support::floats::{Flags, c_name, library_kind};

/// The real and the imaginary part.
type Parts = [Value; 2];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| is_arithmetic(kind) || c_function(kind).is_some();
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        let value = match c_function(op.kind) {
            Some(stem) => {
                let name = c_name(b, stem, b.ty(op.operands[0]), context.layouts.target())?;
                Flags::of(&op).call(b, callees, &name, &op.operands, b.ty(op.result()))
            }
            None if op.kind == OpKind::ComplexPowI => integer_power(b, callees, &op)?,
            None if op.attrs.has(FULL_RANGE) => {
                full_range_quotient(b, callees, &op, context.layouts.target().arch())?
            }
            None => arithmetic(b, &op, context.options.limited_complex_range)?,
        };
        Ok(b.replace(id, &[value]))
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

fn integer_power(b: &mut Builder, callees: &mut Callees, op: &Op) -> Result<Value> {
    let (ty, exponent) = (b.ty(op.result()), op.operands[1]);
    let (precision, part) = match library_kind(ty) {
        FloatKind::F32 => ("c", FloatKind::F32),
        FloatKind::F64 => ("z", FloatKind::F64),
        _ => ("cq", FloatKind::F128),
    };
    let working = Type::new(TypeKind::Complex(Type::float(part)));
    let (width, exponent_type) = match b.ty(exponent).int_bits() {
        Some(..=32) => ("i", Type::I32),
        Some(..=64) => ("k", Type::I64),
        _ => return Err(b.location.error("a complex power's exponent may have 64 bits at most")),
    };
    let arguments = [b.convert(op.operands[0], working), b.convert(exponent, exponent_type)];
    let name = format!("_FortranA{precision}pow{width}");
    let power = Flags::of(op).call(b, callees, &name, &arguments, working);
    Ok(b.convert(power, ty))
}

/// What flang's front end writes for a division without fast-math.
fn full_range_quotient(
    b: &mut Builder,
    callees: &mut Callees,
    op: &Op,
    arch: Arch,
) -> Result<Value> {
    let ty = b.ty(op.result());
    let name = match ty.complex_part().and_then(Type::float_kind) {
        Some(FloatKind::F32) => "__divsc3",
        Some(FloatKind::F64) => "__divdc3",
        Some(FloatKind::F80) => "__divxc3",
        // Elsewhere that name is missing, or stands for another format.
        Some(FloatKind::F128) if matches!(arch, Arch::X86_64 | Arch::AArch64) => "__divtc3",
        _ => return arithmetic(b, op, false),
    };
    let parts = [0, 1].map(|at| [0, 1].map(|part| b.extract(op.operands[at], part)));
    Ok(Flags::NONE.call(b, callees, name, parts.as_flattened(), ty))
}

fn arithmetic(b: &mut Builder, op: &Op, has_limited_range: bool) -> Result<Value> {
    let (flags, ty) = (Flags::of(op), b.ty(op.result()));
    let parts = |b: &mut Builder, at: usize| [0, 1].map(|part| b.extract(op.operands[at], part));
    let result = match op.kind {
        OpKind::ComplexRe => return Ok(b.extract(op.operands[0], 0)),
        OpKind::ComplexIm => return Ok(b.extract(op.operands[0], 1)),
        OpKind::ComplexCreate => [op.operands[0], op.operands[1]],
        OpKind::NegC | OpKind::ComplexNeg => parts(b, 0).map(|part| flags.op(b, NegF, &[part])),
        OpKind::ComplexConj => {
            let [real, imaginary] = parts(b, 0);
            [real, flags.op(b, NegF, &[imaginary])]
        }
        kind => {
            let (x, y) = (parts(b, 0), parts(b, 1));
            let mut by_parts = |kind| [0, 1].map(|part| flags.op(b, kind, &[x[part], y[part]]));
            match kind {
                OpKind::AddC | OpKind::ComplexAdd => by_parts(AddF),
                OpKind::SubC | OpKind::ComplexSub => by_parts(SubF),
                OpKind::MulC | OpKind::ComplexMul => multiply(b, flags, x, y),
                OpKind::CmpC => return compare(b, op, x, y),
                OpKind::ComplexDiv if !has_limited_range => divide_scaled(b, flags, x, y),
                _ => divide(b, flags, x, y),
            }
        }
    };
    Ok(b.aggregate(&result, ty))
}

fn compare(b: &mut Builder, op: &Op, x: Parts, y: Parts) -> Result<Value> {
    let (predicate, joint) = match FloatPredicate::of(op) {
        Some(equal @ (FloatPredicate::Oeq | FloatPredicate::Ueq)) => (equal, OpKind::AndI),
        Some(unequal @ (FloatPredicate::Une | FloatPredicate::One)) => (unequal, OpKind::OrI),
        _ => return Err(b.location.error("complex numbers are only equal or unequal")),
    };
    let [real, imaginary] = [0, 1].map(|at| Flags::of(op).compare(b, predicate, x[at], y[at]));
    Ok(b.binary(joint, real, imaginary))
}

/// `p * q` and `r * s`, added or subtracted.
fn products(b: &mut Builder, flags: Flags, pq: Parts, joint: OpKind, rs: Parts) -> Value {
    let both = [pq, rs].map(|factors| flags.op(b, MulF, &factors));
    flags.op(b, joint, &both)
}

fn multiply(b: &mut Builder, flags: Flags, [xr, xi]: Parts, [yr, yi]: Parts) -> Parts {
    [products(b, flags, [xr, yr], SubF, [xi, yi]), products(b, flags, [xr, yi], AddF, [xi, yr])]
}

/// The schoolbook formula, which overflows when the square of the divisor does.
fn divide(b: &mut Builder, flags: Flags, [xr, xi]: Parts, [yr, yi]: Parts) -> Parts {
    let norm = products(b, flags, [yr, yr], AddF, [yi, yi]);
    let real = products(b, flags, [xr, yr], AddF, [xi, yi]);
    let imaginary = products(b, flags, [xi, yr], SubF, [xr, yi]);
    [real, imaginary].map(|part| flags.op(b, DivF, &[part, norm]))
}

/// Smith's method, which scales by the larger part of the divisor.
fn divide_scaled(b: &mut Builder, flags: Flags, x: Parts, y: Parts) -> Parts {
    let [real_size, imaginary_size] = y.map(|part| flags.op(b, AbsF, &[part]));
    let is_steep = flags.compare(b, FloatPredicate::Olt, real_size, imaginary_size);
    // Turning both numbers by a right angle keeps the quotient and makes the real part the larger.
    let [[xr, xi], [yr, yi]] = [x, y].map(|[real, imaginary]| {
        let negated = flags.op(b, NegF, &[real]);
        [b.select(is_steep, imaginary, real), b.select(is_steep, negated, imaginary)]
    });
    let ratio = flags.op(b, DivF, &[yi, yr]);
    let mut scaled = |whole, joint, part| {
        let share = flags.op(b, MulF, &[part, ratio]);
        flags.op(b, joint, &[whole, share])
    };
    let (norm, parts) = (scaled(yr, AddF, yi), [scaled(xr, AddF, xi), scaled(xi, SubF, xr)]);
    parts.map(|part| flags.op(b, DivF, &[part, norm]))
}
