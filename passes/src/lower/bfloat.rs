//! `bfloat`: arithmetic on `real(3)` is done in single precision, and rounded in line.
//!
//! LLVM would round by calling `__truncsfbf2` and its like, which libgcc has only from version 13 and
//! only on some targets. After this pass it sees such values only being moved. Single precision has
//! more than twice the digits, so rounding twice changes no sum, product, quotient or square root.

use firabi_ir::IntPredicate::Uge;
use firabi_ir::OpKind::{
    AbsF, AbsI, Bitcast, Call, Constant, Convert, CopySign, ExtF, ExtUI, LlvmRound, NegF, SIToFP,
    Select, ShlI, ShrUI, TruncF, UIToFP, XorI,
};
use firabi_ir::{FloatKind, Module, Op, Result, Rewrite, Type};

use crate::build::expansion::{replace, visit_ops};
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::names::is_intrinsic;

const SIGN: i64 = 0x8000;

fn is_bfloat(ty: Type) -> bool {
    ty.complex_part().unwrap_or(ty).float_kind() == Some(FloatKind::BF16)
}

fn computes(op: &Op) -> bool {
    match op.kind {
        Constant | Select | Bitcast => false,
        Convert | LlvmRound => true,
        Call => op.callee().is_some_and(is_intrinsic),
        kind => ["arith.", "math."].iter().any(|dialect| kind.name().starts_with(dialect)),
    }
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // LLVM needs no library for it on a GPU.
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    visit_ops(
        module,
        context,
        |_| true,
        |b, callees, id| {
            let op = &b.body[id];
            let is_wanted = op.operands.iter().chain(&op.results).any(|&it| is_bfloat(b.ty(it)));
            if !is_wanted || op.results.len() != 1 || !computes(op) {
                return Ok(Rewrite::Keep);
            }
            replace(b, callees, id, |c, op| Ok(Some(compute(c, op))))
        },
    )
}

fn compute<'c>(c: &'c Code, op: &Op) -> Term<'c> {
    let (inputs, ty) = (c.terms(&op.operands), c.result_type(op));
    let bits = |x: Term<'c>| x.bits_as(Type::I16);
    match (op.kind, &inputs[..]) {
        (NegF, &[x]) => bits(x).binary(XorI, SIGN).bits_as(ty),
        (AbsF, &[x]) => (bits(x) & !SIGN).bits_as(ty),
        (CopySign, &[x, sign]) => (bits(x) & !SIGN | bits(sign) & SIGN).bits_as(ty),
        (Convert | ExtF | TruncF, &[x]) => convert(c, x, ty),
        (SIToFP | UIToFP, &[n]) => narrow(exactly_enough(c, n, op.kind == UIToFP)),
        _ => {
            let operands: Vec<_> = inputs.into_iter().map(|it| widen(c, it)).collect();
            let wide_type = if is_bfloat(ty) { Type::F32 } else { ty };
            let wide = match op.callee() {
                Some(name) => {
                    c.call(&name.as_str().replace(".bf16", ".f32"), &operands, &[wide_type])[0]
                }
                None => {
                    let mut copy = op.clone();
                    copy.operands = operands.iter().map(|it| it.value).collect();
                    c.make(copy, wide_type)
                }
            };
            if is_bfloat(ty) { narrow(wide) } else { wide }
        }
    }
}

fn convert<'c>(c: &'c Code, x: Term<'c>, to: Type) -> Term<'c> {
    let from = x.ty();
    if from == to {
        x
    } else if let Some((_, part)) = from.complex_part().zip(to.complex_part()) {
        c.aggregate(&x.parts().map(|it| convert(c, it, part)), to)
    } else if from.int_bits().is_some() && to.float_kind().is_some() {
        narrow(exactly_enough(c, x, from.is_unsigned() || from == Type::I1))
    } else if from.float_kind().is_some() && to.float_kind() == Some(FloatKind::BF16) {
        narrow(x)
    } else {
        widen(c, x).to(to)
    }
}

/// A `real(3)` is the upper half of the same number in single precision.
fn widen<'c>(c: &'c Code, x: Term<'c>) -> Term<'c> {
    if x.ty().float_kind() != Some(FloatKind::BF16) {
        return x;
    }
    let bits = c.op(ExtUI, &[x.bits_as(Type::I16)], Type::I32);
    bits.binary(ShlI, 16).bits_as(Type::F32)
}

/// Adding a power of two whose last digit is worth as much as the result's, and taking it away again,
/// rounds in the current mode. What is left is exact in single precision, or overflows as it should.
fn narrow(x: Term<'_>) -> Term<'_> {
    let (working, digits) = match x.ty().float_kind() {
        Some(FloatKind::F128) => (FloatKind::F128, 113),
        Some(FloatKind::F80) => (FloatKind::F80, 64),
        _ => (FloatKind::F64, 53),
    };
    let working = Type::float(working);
    let bits = x.to(Type::F64).bits_as(Type::I64);
    let sign = bits & i64::MIN;
    let exponent = (bits.binary(ShrUI, 52) & 0x7ff).max(1023 - 126).min(1023 + 128);
    let power = sign | (exponent + (digits - 8)).binary(ShlI, 52);
    let power = power.bits_as(Type::F64).to(working);
    let rounded = (x.to(working) + power - power).to(Type::F32);
    let upper = rounded.bits_as(Type::I32).binary(ShrUI, 16).to(Type::I16);
    let signed = upper & !SIGN | sign.binary(ShrUI, 48).to(Type::I16);
    signed.bits_as(Type::float(FloatKind::BF16))
}

/// An integer as a double that rounds to the same `real(3)`. Of the low bits that the double has no
/// room for, it only matters whether any is set.
fn exactly_enough<'c>(c: &'c Code, n: Term<'c>, is_unsigned: bool) -> Term<'c> {
    let width = n.ty().int_bits().unwrap_or(64);
    let mut n = n.to(Type::int(width));
    let magnitude = if is_unsigned { n } else { c.op(AbsI, &[n], n.ty()) };
    let power = |exponent: u32| c.value(|b| b.int(1 << exponent, Type::int(width)));
    for (from, dropped) in [(53, 41), (93, 76)].into_iter().filter(|step| step.0 < width) {
        let low = power(dropped) - 1;
        let sticky = (n | ((n & low) + low)) & !low;
        n = magnitude.compare(Uge, power(from)).select(sticky, n);
    }
    c.op(if is_unsigned { UIToFP } else { SIToFP }, &[n], Type::F64)
}
