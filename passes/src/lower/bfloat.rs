//! `bfloat`: arithmetic on `real(3)` is done in single precision, and rounded in line.
//!
//! LLVM would round by calling `__truncsfbf2` and its like, which libgcc has only from version 13 and
//! only on some targets. After this pass it sees such values only being moved. Single precision has
//! more than twice the digits, so rounding twice changes no sum, product, quotient or square root.

use firabi_ir::IntPredicate::Uge;
use firabi_ir::OpKind::{
    AbsF, AbsI, AddF, Bitcast, Call, Constant, Convert, CopySign, ExtF, ExtUI, LlvmRound, NegF,
    SIToFP, Select, ShlI, ShrUI, SubF, TruncF, UIToFP, XorI,
};
use firabi_ir::{FloatKind, Module, Op, Result, Rewrite, Type};

use crate::optimize::code::{self, Code, Term};
use crate::support::Context;
use crate::support::expansion::expand;
use crate::support::names::is_intrinsic;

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
    expand(
        module,
        context,
        |_| true,
        |b, callees, id| {
            let op = &b.body[id];
            let is_wanted = op.operands.iter().chain(&op.results).any(|&it| is_bfloat(b.ty(it)));
            if !is_wanted || op.results.len() != 1 || !computes(op) {
                return Ok(Rewrite::Keep);
            }
            let op = op.clone();
            let value = code::write(b, callees, context.layouts, |c| compute(c, &op).value);
            Ok(b.replace(id, &[value]))
        },
    )
}

fn compute<'c>(c: &'c Code, op: &Op) -> Term<'c> {
    let operands: Vec<_> = op.operands.iter().map(|&value| c.term(value)).collect();
    let ty = c.term(op.result()).ty();
    let bits = |at: usize| c.op(Bitcast, &[operands[at]], Type::I16);
    match op.kind {
        NegF => c.op(Bitcast, &[bits(0).binary(XorI, SIGN)], ty),
        AbsF => c.op(Bitcast, &[bits(0) & !SIGN], ty),
        CopySign => c.op(Bitcast, &[bits(0) & !SIGN | bits(1) & SIGN], ty),
        Convert | ExtF | TruncF => convert(c, operands[0], ty),
        SIToFP | UIToFP => narrow(c, exactly_enough(c, operands[0], op.kind == UIToFP)),
        _ => {
            let operands: Vec<_> = operands.into_iter().map(|it| widen(c, it)).collect();
            let wide_type = if is_bfloat(ty) { Type::F32 } else { ty };
            let wide = match op.callee() {
                Some(name) => {
                    c.call(&name.as_str().replace(".bf16", ".f32"), &operands, &[wide_type])[0]
                }
                None => {
                    let mut copy = op.clone();
                    copy.operands = operands.iter().map(|it| it.value).collect();
                    c.value(|b| b.value(copy, wide_type))
                }
            };
            if is_bfloat(ty) { narrow(c, wide) } else { wide }
        }
    }
}

fn convert<'c>(c: &'c Code, x: Term<'c>, to: Type) -> Term<'c> {
    let from = x.ty();
    if from == to {
        x
    } else if let Some((_, part)) = from.complex_part().zip(to.complex_part()) {
        let parts = [0, 1].map(|at| convert(c, c.value(|b| b.extract(x.value, at)), part).value);
        c.value(|b| b.aggregate(&parts, to))
    } else if from.int_bits().is_some() && to.float_kind().is_some() {
        narrow(c, exactly_enough(c, x, from.is_unsigned() || from == Type::I1))
    } else if from.float_kind().is_some() && to.float_kind() == Some(FloatKind::BF16) {
        narrow(c, x)
    } else {
        widen(c, x).to(to)
    }
}

/// A `real(3)` is the upper half of the same number in single precision.
fn widen<'c>(c: &'c Code, x: Term<'c>) -> Term<'c> {
    if x.ty().float_kind() != Some(FloatKind::BF16) {
        return x;
    }
    let bits = c.op(ExtUI, &[c.op(Bitcast, &[x], Type::I16)], Type::I32);
    c.op(Bitcast, &[bits.binary(ShlI, 16)], Type::F32)
}

/// Adding a power of two whose last digit is worth as much as the result's, and taking it away again,
/// rounds in the current mode. What is left is exact in single precision, or overflows as it should.
fn narrow<'c>(c: &'c Code, x: Term<'c>) -> Term<'c> {
    let (working, digits) = match x.ty().float_kind() {
        Some(FloatKind::F128) => (FloatKind::F128, 113),
        Some(FloatKind::F80) => (FloatKind::F80, 64),
        _ => (FloatKind::F64, 53),
    };
    let working = Type::float(working);
    let bits = c.op(Bitcast, &[x.to(Type::F64)], Type::I64);
    let sign = bits & i64::MIN;
    let exponent = (bits.binary(ShrUI, 52) & 0x7ff).max(1023 - 126).min(1023 + 128);
    let power = sign | (exponent + (digits - 8)).binary(ShlI, 52);
    let power = c.op(Bitcast, &[power], Type::F64).to(working);
    let rounded = x.to(working).binary(AddF, power).binary(SubF, power).to(Type::F32);
    let upper = c.op(Bitcast, &[rounded], Type::I32).binary(ShrUI, 16).to(Type::I16);
    let signed = upper & !SIGN | sign.binary(ShrUI, 48).to(Type::I16);
    c.op(Bitcast, &[signed], Type::float(FloatKind::BF16))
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
