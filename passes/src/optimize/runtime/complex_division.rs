//! `complex-division`: quotients of ordinary size are worked out in line, by the formulas that libgcc
//! uses for them, so they round alike. Huge, tiny and infinite operands still go to libgcc.
//!
//! It is sound because the same operations are done on the same values, and are pinned to the place of
//! the call. libgcc also scales some of these operands by a power of two, which changes no rounding and
//! no flag as long as nothing but the last division can overflow or underflow.

use firabi_abi::Os;
use firabi_ir::FloatPredicate::Ord;
use firabi_ir::IntPredicate::{Ugt, Ult};
use firabi_ir::OpKind::{MaxUI, MinUI, ShlI};
use firabi_ir::{Module, Result, Type};

use super::{Call, Replaced, replace_calls};
use crate::build::Term;
use crate::build::floats::can_imitate_library;
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[Entry::DivideDouble, Entry::DivideSingle];

/// Within this factor of one, no product of two parts or ratios overflows or underflows.
const ORDINARY: f64 = 1e100;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // Other systems take these functions from LLVM's own library, which rounds differently.
    if context.layouts.target().os() != Os::Linux {
        return Ok(());
    }
    replace_calls(module, context, ENTRIES, |_, _| (), |call, ()| replace(call))
}

fn replace<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    use Parameter::{DividendImaginary, DividendReal, DivisorImaginary, DivisorReal};
    let parts = [DividendReal, DividendImaginary, DivisorReal, DivisorImaginary]
        .map(|it| call.argument(it));
    let ty = call.c.result_type(call.op).complex_part()?;
    (parts.iter().all(|part| part.ty() == ty) && can_imitate_library(call.c.layouts.target(), ty))
        .then_some(())?;
    if ty == Type::F64 { in_double(call, parts) } else { in_single(call, parts) }
}

fn complex<'c>(call: &Call<'c, '_, '_>, parts: [Term<'c>; 2]) -> Vec<Term<'c>> {
    vec![call.c.aggregate(&parts, call.c.result_type(call.op))]
}

/// Smith's method, which divides through by the larger part of the divisor.
fn in_double<'c>(call: &Call<'c, '_, '_>, [xr, xi, yr, yi]: [Term<'c>; 4]) -> Replaced<'c> {
    let c = call.c;
    // Bits without the sign are ordered as sizes are, with NaNs last. Comparing them as integers
    // leaves the floating-point units free to divide.
    let size = |part: Term<'c>| part.bits_as(Type::I64).binary(ShlI, 1);
    let [least, most] = [1.0 / ORDINARY, ORDINARY].map(|it| (it.to_bits() << 1).cast_signed());
    let [a, b, real, imaginary] = [xr, xi, yr, yi].map(size);
    let is_steep = real.compare(Ult, imaginary);
    let (top, bottom) = (a.binary(MaxUI, b), real.binary(MaxUI, imaginary));
    // Zero is not tiny, and one less than it is the largest number.
    let smallest =
        [b, real, imaginary].into_iter().fold(a - 1, |so_far, it| so_far.binary(MinUI, it - 1));
    let is_ordinary = c.all([
        top.compare(Ult, most),
        (bottom - least).compare(Ult, most.wrapping_sub(least)),
        smallest.compare(Ugt, least),
    ]);
    let usual = || {
        let ordered = |first: Term<'c>, second: Term<'c>| {
            [is_steep.select(first, second), is_steep.select(second, first)]
        };
        let [[small, large], [p, q]] =
            [ordered(yr, yi), ordered(xr, xi)].map(|pair| pair.map(Term::pinned));
        let ratio = small / large;
        let norm = small * ratio + large;
        let [minuend, subtrahend] = ordered(q * ratio, p);
        complex(
            call,
            [p * ratio + q, minuend - subtrahend].map(|part| part / norm).map(Term::pinned),
        )
    };
    Some(c.choose_likely(is_ordinary, usual, || call.ask_runtime()))
}

/// The schoolbook formula, which cannot overflow in double precision.
fn in_single<'c>(call: &Call<'c, '_, '_>, operands: [Term<'c>; 4]) -> Replaced<'c> {
    let [xr, xi, yr, yi] = operands.map(|part| part.pinned().to(Type::F64));
    let norm = yr * yr + yi * yi;
    let parts =
        [xr * yr + xi * yi, xi * yr - xr * yi].map(|part| (part / norm).to(Type::F32).pinned());
    let is_number = parts[0].compare_floats(Ord, parts[1]);
    Some(call.c.choose_likely(is_number, || complex(call, parts), || call.ask_runtime()))
}
