//! `llvm-intrinsics`: calls of intrinsics that stand for a C function, with other types than it has.
//!
//! LLVM accepts any width there, and then either gives up or calls the C function regardless.
//! flang's `nint(x, 8)` is such a call wherever `long` has 32 bits.

use firabi_abi::Target;
use firabi_ir::{Function, Module, Name, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::support::Context;
use crate::support::expansion::{call_for_value, expand};

#[derive(Clone, Copy)]
enum Mismatch {
    Round,
    Rint,
    Power,
    Scale,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    let mismatches: FxHashMap<Name, Mismatch> =
        module.functions().filter_map(|it| Some((it.name, mismatch(it, target)?))).collect();
    let is_wanted = |kind| kind == OpKind::Call && !mismatches.is_empty();
    expand(module, context, is_wanted, |b, callees, id| {
        let Some(mismatch) = b.body[id].callee().and_then(|name| mismatches.get(&name)) else {
            return Ok(Rewrite::Keep);
        };
        let op = b.body[id].clone();
        let (operands, real) = (&op.operands[..], b.ty(op.operands[0]));
        let value = match mismatch {
            Mismatch::Round => b.op(OpKind::Round, operands, real),
            Mismatch::Rint => {
                call_for_value(b, callees, &format!("llvm.rint.{real}"), operands, real)
            }
            Mismatch::Power => b.op(OpKind::FPowI, operands, real),
            Mismatch::Scale => {
                return Err(b.location.error("the exponent of `llvm.ldexp` has at most 32 bits"));
            }
        };
        let value = b.convert(value, b.ty(op.result()));
        Ok(b.replace(id, &[value]))
    })
}

fn mismatch(callee: &Function, target: &Target) -> Option<Mismatch> {
    let stem = callee.name.as_str().strip_prefix("llvm.")?.split('.').next()?;
    let (&[real, ref rest @ ..], &[result]) = (callee.inputs(), callee.results()) else {
        return None;
    };
    // C has no function for half precision, and a GPU has no C library.
    let has_function = real.float_kind()?.bits() > 16 && !target.is_gpu();
    let is_long = result == Type::I32 || result == Type::I64 && target.long_bits() == 64;
    let gives_integer = result.int_bits().is_some();
    let (mismatch, is_mismatched) = match (stem, rest) {
        ("lround", []) if gives_integer => (Mismatch::Round, !(has_function && is_long)),
        ("lrint", []) if gives_integer => (Mismatch::Rint, !(has_function && is_long)),
        ("llround", []) if gives_integer => (Mismatch::Round, !has_function || result != Type::I64),
        ("llrint", []) if gives_integer => (Mismatch::Rint, !has_function || result != Type::I64),
        ("powi", [exponent]) if result == real => (Mismatch::Power, exponent.int_bits()? != 32),
        ("ldexp", [exponent]) => (Mismatch::Scale, exponent.int_bits()? > 32),
        _ => return None,
    };
    is_mismatched.then_some(mismatch)
}
