//! `roundings`: `nint`, `anint`, `aint`, `floor` and `ceiling` in line, where x86-64 would call the C
//! library. The fraction of a real is exact, so the results do not depend on the rounding mode.

use firabi_abi::{Arch, Target};
use firabi_ir::FloatPredicate::{Oge, Ogt, Ole, Olt};
use firabi_ir::OpKind::{AbsF, CopySign, FPToSI, SIToFP, SubF};
use firabi_ir::{Module, Op, OpKind, Result, Rewrite, Type};

use super::code::{self, Code, Term};
use crate::support::Context;
use crate::support::expansion::expand;

/// A real below this has a whole part that fits 64 bits. Larger ones, and NaNs, are the library's.
const LARGEST: f64 = (1_u64 << 62) as f64;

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
    expand(module, context, is_wanted, |b, callees, id| {
        let op = &b.body[id];
        let (Some(direction), &[x], &[result]) = (direction(op), &op.operands[..], &op.results[..])
        else {
            return Ok(Rewrite::Keep);
        };
        let gives_real = b.ty(result) == b.ty(x);
        if ![Type::F32, Type::F64].contains(&b.ty(x)) || gives_real && may_have_sse4(target) {
            return Ok(Rewrite::Keep);
        }
        let op = op.clone();
        let rounded = code::write(b, callees, context.layouts, |c| round(c, &op, direction).value);
        Ok(b.replace(id, &[rounded]))
    })
}

/// SSE4.1 has instructions for all of these but `nint`.
fn may_have_sse4(target: &Target) -> bool {
    target.cpu() != "x86-64" || ["+sse4", "+avx"].iter().any(|it| target.features().contains(it))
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

fn round<'c>(c: &'c Code, op: &Op, direction: Direction) -> Term<'c> {
    let (x, ty) = (c.term(op.operands[0]), c.term(op.result()).ty());
    let real = x.ty();
    let number = |value| c.value(|b| b.float(value, real));
    let in_line = || {
        let whole = c.op(FPToSI, &[x], Type::I64);
        let fraction = x.binary(SubF, c.op(SIToFP, &[whole], real));
        let one_if =
            |predicate, bound| fraction.compare_floats(predicate, number(bound)).to(Type::I64);
        let whole = match direction {
            Direction::Down => whole - one_if(Olt, 0.0),
            Direction::Up => whole + one_if(Ogt, 0.0),
            Direction::ToZero => whole,
            Direction::Nearest => whole + one_if(Oge, 0.5) - one_if(Ole, -0.5),
        };
        // A zero keeps its sign.
        vec![if ty == real {
            c.op(SIToFP, &[whole], real).binary(CopySign, x)
        } else {
            whole.to(ty)
        }]
    };
    let is_usual = c.op(AbsF, &[x], real).compare_floats(Olt, number(LARGEST));
    c.choose_likely(is_usual, in_line, || vec![c.value(|b| b.value(op.clone(), ty))])[0]
}
