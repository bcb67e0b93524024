//! `math`: the functions that LLVM has no intrinsic for become calls.

use firabi_ir::dialect::{Linkage, Property};
use firabi_ir::{
    Body, Builder, Function, IntPredicate, Item, Location, Module, Name, OpKind, Result, Rewrite,
    Successor, Type, Value, key, view,
};

use crate::build::expansion::{replace, visit_ops};
use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    super::short_fma::round_once(module, context)?;
    super::quad::replace_runtime_calls(module, context)?;
    let is_wanted =
        |kind| matches!(kind, OpKind::IPowI | OpKind::FPowI) || c_function(kind).is_some();
    visit_ops(module, context, is_wanted, |b, callees, id| {
        if let Some(stem) = c_function(b.body[id].kind) {
            return replace(b, callees, id, |c, op| c.call_c_function(stem, op).map(Some));
        }
        let view::Power { base, exponent } = b.body[id].view();
        let (ty, exponent_type) = (b.ty(base), b.ty(exponent));
        // LLVM's `powi` is a call of its support library, which a GPU lacks.
        let has_powi = !context.layouts.target().is_gpu();
        if b.body[id].kind == OpKind::FPowI && exponent_type.int_bits() <= Some(32) && has_powi {
            let exponent = b.convert(exponent, Type::I32);
            b.body[id].set_operands(&view::Power { base, exponent });
            return Ok(Rewrite::Keep);
        }
        let name = Name::new(&format!("__firabi_power_{ty}_{exponent_type}"));
        callees.require(name, || Item::Function(power_function(name, ty, exponent_type)));
        replace(b, callees, id, |c, _| {
            Ok(c.call(name.as_str(), &c.terms(&[base, exponent]), &[ty]).pop())
        })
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
    function.attrs.write(key::LINKAGE, Linkage::LinkOnceOdr);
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
    b.ret(&[result]);
    // Otherwise LLVM could divide and square ahead of the tests, and raise exceptions. flang widens
    // a real of 16 bits first, and some back ends cannot have one in a strict function.
    if ty.float_kind().is_some_and(|kind| kind.bits() > 16) {
        function.attrs.pass_through(Property::StrictFp);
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
