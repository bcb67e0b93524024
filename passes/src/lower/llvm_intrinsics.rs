//! `llvm-intrinsics`: calls of intrinsics that stand for a C function, with other types than it has.
//!
//! LLVM accepts any width there, and then either gives up or calls the C function regardless.
//! flang's `nint(x, 8)` is such a call wherever `long` has 32 bits.

use firabi_abi::Target;
use firabi_ir::{Function, Module, Name, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::build::expansion::{replace, visit_ops};
use crate::context::Context;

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
    visit_ops(module, context, is_wanted, |b, callees, id| {
        let Some(mismatch) = b.body[id].callee().and_then(|name| mismatches.get(&name)) else {
            return Ok(Rewrite::Keep);
        };
        replace(b, callees, id, |c, op| {
            let arguments = &c.terms(op.call_arguments());
            let real = arguments[0].ty();
            Ok(Some(match mismatch {
                Mismatch::Round => c.op(OpKind::Round, arguments, real),
                Mismatch::Rint => c.call(&format!("llvm.rint.{real}"), arguments, &[real])[0],
                Mismatch::Power => c.op(OpKind::FPowI, arguments, real),
                Mismatch::Scale => {
                    return Err(op
                        .location
                        .error("the exponent of `llvm.ldexp` has at most 32 bits"));
                }
            }))
        })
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
