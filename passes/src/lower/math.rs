//! `math`: the functions that LLVM has no intrinsic for become calls.

use firabi_ir::{
    Attr, Body, Builder, Function, IntPredicate, Item, Location, Module, Name, OpKind, Result,
    Rewrite, Successor, Type, Value,
};

use crate::support::Context;
use crate::support::expansion::{call_for_value, expand};
use crate::support::floats::{Flags, c_name};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    super::short_fma::round_once(module, context)?;
    let is_wanted =
        |kind| matches!(kind, OpKind::IPowI | OpKind::FPowI) || c_function(kind).is_some();
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        let ty = b.ty(op.result());
        let value = if let Some(stem) = c_function(op.kind) {
            let name = c_name(b, stem, ty, context.layouts.target())?;
            Flags::of(&op).call(b, callees, &name, &op.operands, ty)
        } else {
            let exponent = b.ty(op.operands[1]);
            // LLVM's `powi` is a call of its support library, which a GPU lacks.
            let has_powi = !context.layouts.target().is_gpu();
            if op.kind == OpKind::FPowI && exponent.int_bits() <= Some(32) && has_powi {
                b.body[id].operands[1] = b.convert(op.operands[1], Type::I32);
                return Ok(Rewrite::Keep);
            }
            let name = Name::new(&format!("__firabi_power_{ty}_{exponent}"));
            callees.require(name, || Item::Function(power_function(name, ty, exponent)));
            call_for_value(b, callees, name.as_str(), &op.operands, ty)
        };
        Ok(b.replace(id, &[value]))
    })
}

fn c_function(kind: OpKind) -> Option<&'static str> {
    Some(match kind {
        OpKind::Erf => "erf",
        OpKind::Erfc => "erfc",
        OpKind::Asinh => "asinh",
        OpKind::Acosh => "acosh",
        OpKind::Atanh => "atanh",
        _ => return None,
    })
}

/// A function that raises an integer or a real to an integer power, by repeated squaring.
fn power_function(name: Name, ty: Type, exponent_type: Type) -> Function {
    let mut function = Function::declaration(name, vec![ty, exponent_type], vec![ty]);
    function.attrs.set("llvm.linkage", Attr::dialect("llvm.linkage", "linkonce_odr"));
    let body = &mut function.body;
    let entry = body.new_block(&[ty, exponent_type]);
    let (base, exponent) = (body.arguments(entry)[0], body.arguments(entry)[1]);
    let b = &mut Builder::new(body, Body::ROOT, entry, Location::default());
    b.start(entry);

    let zero = b.int(0, exponent_type);
    let is_negative = b.compare(IntPredicate::Slt, exponent, zero);
    let negated = b.binary(OpKind::SubI, zero, exponent);
    let magnitude = b.select(is_negative, negated, exponent);
    let result = if ty.float_kind().is_some() {
        let one = b.float(1.0, ty);
        let power = square_repeatedly(b, OpKind::MulF, [one, base, magnitude]);
        let [invert, done] = [&[][..], &[ty]].map(|types| b.body.new_block(types));
        b.branch_if(is_negative, Successor::new(invert, &[]), Successor::new(done, &[power]));
        b.start(invert);
        let inverse = b.binary(OpKind::DivF, one, power);
        b.branch(done, &[inverse]);
        b.start(done);
        b.body.arguments(done)[0]
    } else {
        // The inverse of an integer is itself for 1 and -1, and otherwise rounds to 0.
        let [one, two] = [1, 2].map(|value| b.int(value, ty));
        let shifted = b.binary(OpKind::AddI, base, one);
        let is_small = b.compare(IntPredicate::Ule, shifted, two);
        let inverse = b.select(is_small, base, zero);
        let factor = b.select(is_negative, inverse, base);
        square_repeatedly(b, OpKind::MulI, [one, factor, magnitude])
    };
    b.push(firabi_ir::Op::new(OpKind::Return, &[result]), &[]);
    // Otherwise LLVM could divide and square ahead of the tests, and raise exceptions. flang widens
    // a real of 16 bits first, and some back ends cannot have one in a strict function.
    if ty.float_kind().is_some_and(|kind| kind.bits() > 16) {
        crate::float::make_strict(&mut function);
    }
    function
}

/// `initial` holds the number one, the base, and the exponent, which counts as unsigned.
fn square_repeatedly(b: &mut Builder, multiply: OpKind, initial: [Value; 3]) -> Value {
    let types = b.body.types(&initial);
    let [step, square, done] = [&types[..], &[], &[]].map(|types| b.body.new_block(types));
    let [product, factor, bits] = [0, 1, 2].map(|at| b.body.arguments(step)[at]);
    let [zero, one] = [0, 1].map(|value| b.int(value, types[2]));
    b.branch(step, &initial);

    b.start(step);
    let lowest = b.binary(OpKind::AndI, bits, one);
    let is_odd = b.compare(IntPredicate::Ne, lowest, zero);
    let wanted = b.select(is_odd, factor, initial[0]);
    let product = b.binary(multiply, product, wanted);
    let bits = b.binary(OpKind::ShrUI, bits, one);
    let is_last = b.compare(IntPredicate::Eq, bits, zero);
    b.branch_if(is_last, Successor::new(done, &[]), Successor::new(square, &[]));

    b.start(square);
    let factor = b.binary(multiply, factor, factor);
    b.branch(step, &[product, factor, bits]);
    b.start(done);
    product
}
