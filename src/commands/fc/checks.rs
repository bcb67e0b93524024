//! The flags for run-time checks, and for what variables start as.

use firabi_passes::{Check, Checks, Fillings};

use super::invocation::Invocation;

/// What gfortran's `all` has. Lack of memory is always found, so `mem` adds nothing.
const GFORTRANS: [Check; 6] = [
    Check::ArrayTemporaries,
    Check::Bits,
    Check::Bounds,
    Check::Do,
    Check::Pointer,
    Check::Recursion,
];
const OURS: [Check; 5] =
    [Check::Calls, Check::Dangling, Check::Division, Check::Overflow, Check::Undefined];
/// What C's compilers mean by `-fsanitize=undefined`.
const SANITIZED: [Check; 6] =
    [Check::Bits, Check::Bounds, Check::Division, Check::Do, Check::Overflow, Check::Pointer];

pub(super) fn switch(invocation: &mut Invocation, list: &str) -> Result<(), &'static str> {
    for word in list.split(',') {
        let name = word.strip_prefix("no-").unwrap_or(word);
        let kinds = match name {
            "all" => GFORTRANS.to_vec(),
            "everything" => [&GFORTRANS[..], &OURS].concat(),
            "arithmetic" => vec![Check::Overflow, Check::Division],
            "array-temps" => vec![Check::ArrayTemporaries],
            "bits" => vec![Check::Bits],
            "bounds" => vec![Check::Bounds],
            "calls" => vec![Check::Calls],
            "dangling" => vec![Check::Dangling],
            "do" => vec![Check::Do],
            "mem" => vec![],
            "pointer" => vec![Check::Pointer],
            "recursion" => vec![Check::Recursion],
            "undefined" => vec![Check::Undefined],
            _ => {
                return Err(
                    "the checks are all, everything, arithmetic, array-temps, bits, bounds, calls, \
                            dangling, do, mem, pointer, recursion and undefined",
                );
            }
        };
        kinds
            .into_iter()
            .for_each(|kind| invocation.options.codegen.checks.set(kind, name == word));
    }
    Ok(())
}

pub(super) fn fillings(invocation: &mut Invocation) -> &mut Fillings {
    &mut invocation.options.codegen.checks.fillings
}

pub(super) fn fill_with_zeros(invocation: &mut Invocation) {
    let it = fillings(invocation);
    (it.integer, it.real, it.signals, it.logical, it.character) =
        (Some(0), Some(0.0), false, Some(false), Some(0));
}

pub(super) fn fill_reals(invocation: &mut Invocation, word: &str) -> Result<(), &'static str> {
    let value = match word {
        "zero" => 0.0,
        "inf" => f64::INFINITY,
        "-inf" => f64::NEG_INFINITY,
        "nan" | "snan" => f64::NAN,
        _ => return Err("the values are zero, inf, -inf, nan and snan"),
    };
    (fillings(invocation).real, fillings(invocation).signals) = (Some(value), word == "snan");
    Ok(())
}

pub(super) fn fill_integers(invocation: &mut Invocation, number: &str) -> Result<(), &'static str> {
    fillings(invocation).integer = Some(number.parse().map_err(|_| "it needs an integer")?);
    Ok(())
}

pub(super) fn fill_logicals(invocation: &mut Invocation, word: &str) -> Result<(), &'static str> {
    fillings(invocation).logical =
        Some(word.to_lowercase().parse().map_err(|_| "the values are true and false")?);
    Ok(())
}

pub(super) fn fill_characters(invocation: &mut Invocation, code: &str) -> Result<(), &'static str> {
    let code = code.parse().ok().filter(u8::is_ascii).ok_or("it needs a code from 0 to 127")?;
    fillings(invocation).character = Some(code);
    Ok(())
}

/// Applies what other flags mean for the checks.
pub(super) fn settle(invocation: &mut Invocation) {
    let wraps = invocation.options.codegen.wraps_integers;
    let checks: &mut Checks = &mut invocation.options.codegen.checks;
    if invocation.sanitizes_undefined {
        SANITIZED.into_iter().for_each(|kind| checks.set(kind, true));
    }
    if wraps {
        checks.set(Check::Overflow, false);
    }
    // A thread may start a task while it is inside another.
    if invocation.openmp.is_on || invocation.allows_recursion {
        checks.set(Check::Recursion, false);
    }
}
