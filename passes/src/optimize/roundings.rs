//! `roundings`: `nint`, `anint`, `aint`, `floor` and `ceiling` in line, where x86-64 would call the C
//! library.
//!
//! It is sound because it works on the bits with integer instructions alone. Wherever LLVM moves them,
//! they raise no flag, not even the inexact one, and they do not depend on the rounding mode.

use firabi_abi::Arch;
use firabi_ir::IntPredicate::{Ne, Uge, Ult};
use firabi_ir::OpKind::{ExtUI, MinUI, ShlI, ShrUI};
use firabi_ir::{Module, Op, OpKind, Result, Rewrite, Type};

use crate::analysis::processor::may_have_sse4;
use crate::build::expansion::{replace, visit_ops};
use crate::build::{Code, Term};
use crate::context::Context;

/// Reals from two to this power on, and NaNs, are the library's.
const TOO_LARGE: i64 = 62;

#[derive(Clone, Copy)]
enum Direction {
    Down,
    Up,
    ToZero,
    /// Halves go away from zero.
    Nearest,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if target.arch() != Arch::X86_64 {
        return Ok(());
    }
    let is_wanted = |kind| kind == OpKind::Call || direction_of_kind(kind).is_some();
    visit_ops(module, context, is_wanted, |b, callees, id| {
        let op = &b.body[id];
        let (Some(direction), &[x], &[result]) = (direction(op), &op.operands[..], &op.results[..])
        else {
            return Ok(Rewrite::Keep);
        };
        // SSE4.1 has instructions for these.
        let gives_real = b.ty(result) == b.ty(x);
        if ![Type::F32, Type::F64].contains(&b.ty(x)) || gives_real && may_have_sse4(target) {
            return Ok(Rewrite::Keep);
        }
        replace(b, callees, id, |c, op| Ok(Some(round(c, op, c.term(x), direction))))
    })
}

fn direction_of_kind(kind: OpKind) -> Option<Direction> {
    match kind {
        OpKind::Floor => Some(Direction::Down),
        OpKind::Ceil => Some(Direction::Up),
        OpKind::Trunc => Some(Direction::ToZero),
        OpKind::Round | OpKind::LlvmRound => Some(Direction::Nearest),
        _ => None,
    }
}

fn direction(op: &Op) -> Option<Direction> {
    match op.callee().map(|name| name.as_str()) {
        Some(name) if name.starts_with("llvm.lround.") => Some(Direction::Nearest),
        Some(name) if name.starts_with("llvm.trunc.") => Some(Direction::ToZero),
        _ => direction_of_kind(op.kind),
    }
}

/// The fields of a real in single or double precision.
struct Fields<'c> {
    bits: Term<'c>,
    /// The bits without the sign, which are ordered as the sizes are.
    magnitude: Term<'c>,
    exponent: Term<'c>,
    fraction_bits: i64,
    bias: i64,
}

impl<'c> Fields<'c> {
    fn of(x: Term<'c>) -> Self {
        let (ty, fraction_bits, bias, unsigned) = match x.ty() {
            Type::F32 => (Type::I32, 23, 127, i32::MAX.into()),
            _ => (Type::I64, 52, 1023, i64::MAX),
        };
        let bits = x.bits_as(ty);
        let magnitude = bits & unsigned;
        let exponent = magnitude.binary(ShrUI, fraction_bits) - bias;
        Self { bits, magnitude, exponent, fraction_bits, bias }
    }

    /// The bits of two to this power.
    fn power(&self, exponent: i64) -> i64 {
        (self.bias + exponent) << self.fraction_bits
    }

    fn to_real(&self, c: &'c Code, direction: Direction, ty: Type) -> Term<'c> {
        let Self { bits, magnitude, exponent, fraction_bits, .. } = *self;
        let number = |value| c.index(value).to(bits.ty());
        let all = number((1 << fraction_bits) - 1);
        let below_point = all.binary(ShrUI, exponent.binary(MinUI, fraction_bits));
        // What carries into the units if the magnitude goes up, and whether one below 1 does.
        let away = |goes_up: Term<'c>| {
            (goes_up.select(below_point, 0), goes_up & magnitude.compare(Ne, 0))
        };
        let (increment, becomes_one) = match direction {
            Direction::Down => away(bits.is_below(0)),
            Direction::Up => away(bits.is_above(-1)),
            Direction::ToZero => (number(0), c.flag(false)),
            Direction::Nearest => {
                ((below_point + 1).binary(ShrUI, 1), magnitude.compare(Uge, self.power(-1)))
            }
        };
        let small = becomes_one.select(number(self.power(0)), 0);
        let rounded = exponent.is_below(0).select(small, (magnitude + increment) & !below_point);
        (rounded | bits.binary(OpKind::XorI, magnitude)).bits_as(ty)
    }

    fn to_nearest_integer(&self, c: &'c Code) -> Term<'c> {
        let Self { bits, magnitude, exponent, fraction_bits, .. } = *self;
        let wide = if bits.ty() == Type::I64 { bits } else { c.op(ExtUI, &[magnitude], Type::I64) };
        // The leading one stands at bit 62.
        let significand = (wide.binary(ShlI, 63 - fraction_bits) | i64::MIN).binary(ShrUI, 1);
        let shift = (c.index(61).to(Type::I64) - exponent.to(Type::I64)).binary(MinUI, 63);
        let size = (significand.binary(ShrUI, shift) + 1).binary(ShrUI, 1);
        bits.is_below(0).select(size * -1, size)
    }
}

fn round<'c>(c: &'c Code, op: &Op, x: Term<'c>, direction: Direction) -> Term<'c> {
    let ty = c.result_type(op);
    let fields = Fields::of(x);
    let mut is_usual = fields.magnitude.compare(Ult, fields.power(TOO_LARGE));
    if matches!(direction, Direction::Down | Direction::Up) {
        // What a subnormal number gives depends on the underflow mode.
        is_usual = is_usual & (fields.magnitude - 1).compare(Uge, (1 << fields.fraction_bits) - 1);
    }
    let in_line = || match ty == x.ty() {
        true => vec![fields.to_real(c, direction, ty)],
        false => vec![fields.to_nearest_integer(c).to(ty)],
    };
    c.choose_likely(is_usual, in_line, || c.push_again(op.clone()))[0]
}
