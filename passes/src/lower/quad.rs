//! The intrinsics of `real(16)` that flang's runtime has only if it was built with a library for
//! them. They become calls of glibc, or of `src/llvm/runtime/quad.c` if they take arrays.

use firabi_abi::{Arch, Os, Target};
use firabi_ir::FloatPredicate::{Oeq, Oge, Olt, One};
use firabi_ir::dialect::Property;
use firabi_ir::{FloatKind, Module, Name, Op, OpKind, Result, Rewrite, Type};

use crate::build::expansion::{replace, visit_ops};
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::names;
use crate::flang::runtime::Class;

const DIGITS: i64 = 113;
const MIN_EXPONENT: i64 = -16381;
/// Scaling by this power of two makes every finite number but zero overflow.
const LARGEST_SCALE: i64 = 1 << 16;

/// Whether the C library has the functions that `real(16)` needs, as glibc's `sinf128` and the like.
pub fn has_quad(target: &Target) -> bool {
    let is_long_double = target.long_double() == firabi_abi::FloatKind::Quad;
    target.os() == Os::Linux
        && !target.is_musl()
        && (is_long_double || matches!(target.arch(), Arch::X86_64 | Arch::X86))
}

/// Writes what takes the place of a call, from its arguments.
type Expansion = for<'c> fn(&'c Code, &[Term<'c>]) -> Option<Term<'c>>;

/// The parameters and the result that flang declares for an entry point, and its replacement.
fn entry(symbol: Name) -> Option<(&'static [Class], Option<Class>, Expansion)> {
    use Class::{Address, Descriptor, Integer, Real, Variable};
    const DIVISION: &[Class] = &[Real, Real, Address, Integer];
    Some(match names::runtime_entry(symbol.as_str())? {
        "Exponent16_4" => (&[Real], Some(Integer), |c, x| Some(exponent(c, x[0], Type::I32))),
        "Exponent16_8" => (&[Real], Some(Integer), |c, x| Some(exponent(c, x[0], Type::I64))),
        "Fraction16" => (&[Real], Some(Real), |c, x| Some(fraction(c, x[0]))),
        "Spacing16" => (&[Real], Some(Real), |c, x| Some(spacing(c, x[0]))),
        "RRSpacing16" => (&[Real], Some(Real), |c, x| {
            Some(scale(c, fraction(c, x[0]).unary(OpKind::AbsF), c.index(DIGITS)))
        }),
        "Scale16" => (&[Real, Integer], Some(Real), |c, x| Some(scale(c, x[0], x[1]))),
        "SetExponent16" => {
            (&[Real, Integer], Some(Real), |c, x| Some(scale(c, fraction(c, x[0]), x[1])))
        }
        "Nearest16" => (&[Real, Integer], Some(Real), |c, x| {
            let [down, up] = [f64::NEG_INFINITY, f64::INFINITY].map(|end| number(c, end));
            Some(glibc(c, "nextafter", &[x[0], x[1].equals(0).select(down, up)]))
        }),
        "ModReal16" => (DIVISION, Some(Real), |c, x| Some(remainder(c, "MOD", x[0], x[1]))),
        "ModuloReal16" => (DIVISION, Some(Real), |c, x| Some(modulo(c, x[0], x[1]))),
        "ErfcScaled16" => (&[Real], Some(Real), |c, x| Some(erfc_scaled(c, x[0]))),
        "Norm2_16" => (&[Descriptor, Address, Integer, Integer], Some(Real), |c, x| {
            let norm = c.slot(quad());
            c.call("firabi_quad_norm", &[&[norm], x].concat(), &[]);
            Some(norm.get())
        }),
        "Norm2DimReal16" => (&[Variable, Descriptor, Integer, Address, Integer], None, |c, x| {
            c.call("firabi_quad_norms", x, &[]).pop()
        }),
        "RandomNumber16" => (&[Descriptor, Address, Integer], None, |c, x| {
            c.call("firabi_quad_random", x, &[]).pop()
        }),
        _ => return None,
    })
}

/// A runtime that has these entry points is bypassed too, so that all targets give the same results.
pub fn replace_runtime_calls(module: &mut Module, context: &Context) -> Result<()> {
    let declared = module.functions().filter(|it| it.is_declaration() && entry(it.name).is_some());
    let declared: Vec<_> = declared.map(|function| function.name).collect();
    if declared.is_empty() || !has_quad(context.layouts.target()) {
        return Ok(());
    }
    let is_call = |kind| kind == OpKind::Call;
    visit_ops(module, context, is_call, |b, callees, id| {
        let callee = b.body[id].callee().filter(|callee| declared.contains(callee));
        let Some((parameters, result, expansion)) = callee.and_then(entry) else {
            return Ok(Rewrite::Keep);
        };
        replace(b, callees, id, |c, op| {
            if !has_signature(c, op, parameters, result) {
                return Err(op.location.error("this call does not fit the runtime's function"));
            }
            Ok(expansion(c, &c.terms(op.call_arguments())))
        })
    })
}

fn has_signature(c: &Code, call: &Op, parameters: &[Class], result: Option<Class>) -> bool {
    let fit = |values: &[_], classes: &[Class]| {
        values.len() == classes.len()
            && c.terms(values).iter().zip(classes).all(|(term, &class)| {
                class.admits(term.ty()) && (class != Class::Real || term.ty() == quad())
            })
    };
    fit(call.call_arguments(), parameters) && fit(&call.results, result.as_slice())
}

fn quad() -> Type {
    Type::float(FloatKind::F128)
}

fn number<'c>(c: &'c Code, value: f64) -> Term<'c> {
    c.float(value, quad())
}

fn glibc<'c>(c: &'c Code, stem: &str, arguments: &[Term]) -> Term<'c> {
    c.call(&format!("{stem}f128"), arguments, &[quad()])[0]
}

/// A function that LLVM cannot make raise exceptions, by computing something ahead of its test.
fn strict_helper<'c>(
    c: &'c Code,
    name: &str,
    arguments: &[Term],
    result: Type,
    define: impl for<'h> FnOnce(&'h Code, &[Term<'h>]) -> Term<'h>,
) -> Term<'c> {
    let name = format!("quad.{name}");
    c.try_helper(Some(Property::StrictFp), &name, arguments, &[result], |c, given| {
        Some(vec![define(c, given)])
    })
    .unwrap_or_default()[0]
}

fn is_finite<'c>(c: &'c Code, x: Term<'c>) -> Term<'c> {
    x.unary(OpKind::AbsF).compare_floats(One, number(c, f64::INFINITY))
}

/// The fraction and the exponent of a finite number.
fn split<'c>(c: &'c Code, x: Term) -> [Term<'c>; 2] {
    let exponent = c.slot(Type::I32);
    [glibc(c, "frexp", &[x, exponent]), exponent.get()]
}

/// The same NaN, or a new one for an infinity.
fn not_a_number<'c>(c: &'c Code, x: Term<'c>) -> Term<'c> {
    x * number(c, 0.0)
}

fn exponent<'c>(c: &'c Code, x: Term, ty: Type) -> Term<'c> {
    let huge = if ty == Type::I32 { i32::MAX.into() } else { i64::MAX };
    strict_helper(c, &format!("exponent.{ty}"), &[x], ty, |c, x| {
        is_finite(c, x[0]).select(split(c, x[0])[1].to(ty), huge)
    })
}

fn fraction<'c>(c: &'c Code, x: Term) -> Term<'c> {
    strict_helper(c, "fraction", &[x], quad(), |c, x| {
        c.choose(is_finite(c, x[0]), || split(c, x[0])[0], || not_a_number(c, x[0]))
    })
}

fn scale<'c>(c: &'c Code, x: Term, power: Term) -> Term<'c> {
    let power = power.to(Type::I64).min(LARGEST_SCALE).max(-LARGEST_SCALE);
    // A `long` needs no extension to the width of a register, as an `int` does on some targets.
    glibc(c, "scalbln", &[x, c.size_t(power)])
}

fn spacing<'c>(c: &'c Code, x: Term) -> Term<'c> {
    strict_helper(c, "spacing", &[x], quad(), |c, x| {
        let of_finite = || {
            let least = c.index(MIN_EXPONENT - 1);
            let power = (split(c, x[0])[1].index() - DIGITS).max(least);
            scale(c, number(c, 1.0), x[0].compare_floats(Oeq, number(c, 0.0)).select(least, power))
        };
        c.choose(is_finite(c, x[0]), of_finite, || not_a_number(c, x[0]))
    })
}

fn remainder<'c>(c: &'c Code, intrinsic: &str, a: Term, p: Term) -> Term<'c> {
    // The runtime stops with the same words for the other kinds.
    c.stop_if(p.compare_floats(Oeq, number(c, 0.0)), &format!("{intrinsic} with P==0"));
    glibc(c, "fmod", &[a, p])
}

fn modulo<'c>(c: &'c Code, a: Term, p: Term) -> Term<'c> {
    strict_helper(c, "modulo", &[remainder(c, "MODULO", a, p), p], quad(), |c, given| {
        let (rest, p) = (given[0], given[1]);
        let signed = rest.binary(OpKind::CopySign, p);
        c.choose(signed.compare_floats(One, rest), || rest + p, || signed)
    })
}

/// `exp(x**2) * erfc(x)`.
fn erfc_scaled<'c>(c: &'c Code, x: Term) -> Term<'c> {
    // A little further on, `erfc` underflows. From here the series is exact after so many terms.
    const SERIES_FROM: f64 = 100.0;
    const TERMS: i32 = 12;
    const OVERFLOWS_BELOW: f64 = -107.0;
    strict_helper(c, "erfc_scaled", &[x], quad(), |c, x| {
        let (x, one) = (x[0], number(c, 1.0));
        let series = || {
            let step = number(c, 0.5) / x / x;
            let sum = (1..=TERMS)
                .rev()
                .fold(one, |sum, n| one - number(c, f64::from(2 * n - 1)) * step * sum);
            // The square root of pi.
            sum / glibc(c, "sqrt", &[glibc(c, "acos", &[number(c, -1.0)])]) / x
        };
        let product = || {
            let lowest = number(c, OVERFLOWS_BELOW);
            let x = x.compare_floats(Olt, lowest).select(lowest, x);
            // `exp` would magnify the rounding error of the square, so that is a factor of its own.
            let square = x * x;
            let error = glibc(c, "fma", &[x, x, -square]);
            glibc(c, "exp", &[square]) * (glibc(c, "erfc", &[x]) * (one + error))
        };
        c.choose(x.compare_floats(Oge, number(c, SERIES_FROM)), series, product)
    })
}
