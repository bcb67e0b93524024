//! `allocations`: `allocate` and `deallocate` of pointers and of derived types, which flang leaves to
//! the runtime.
//!
//! `move_alloc` stays a call. Alias scopes tell allocatables apart, and count on it to keep what comes
//! before it from being mixed with what comes after.

use firabi_ir::{Module, Result, Type};

use super::assignments::are_alike;
use super::derived_types::{DerivedTypes, Handling};
use super::records::{deallocate, initialize, unshare};
use super::{Call, Replaced, replace_calls};
use crate::build::{Array, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[
    Entry::AllocatableAllocate,
    Entry::AllocatableAllocateSource,
    Entry::AllocatableDeallocate,
    Entry::PointerAllocate,
    Entry::PointerDeallocate,
];

/// Larger requests are the runtime's, which may be asked to report that they failed.
const LONGEST: i64 = 1 << 30;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, DerivedTypes::of, replace)
}

fn replace<'c>(call: &Call<'c, '_, '_>, types: &DerivedTypes) -> Replaced<'c> {
    let (c, (variable, old)) = (call.c, call.variable(Parameter::To)?);
    let is_pointer = matches!(call.entry, Entry::PointerAllocate | Entry::PointerDeallocate);
    let storage = if is_pointer { Ownership::Pointer } else { Ownership::Allocatable };
    if Ownership::of(variable.ty().pointee()?) != storage {
        return None;
    }
    let is_handled = types.handling(old.element) != Handling::Runtime;
    match call.entry {
        Entry::AllocatableAllocate | Entry::PointerAllocate => {
            let initial = types.initial(old.element)?;
            allocate(call, variable, &old, c.flag(true), |new| initialize(c, new, initial))
        }
        Entry::AllocatableAllocateSource if is_handled => {
            let from =
                call.array(Parameter::From).filter(|from| are_alike(from.element, old.element))?;
            let from = if from.rank() == 0 { from.spread_over(&old) } else { from };
            let fits = !from.base.is_null() & from.size.equals(old.size) & from.has_shape_of(&old);
            (from.rank() == old.rank()).then_some(())?;
            allocate(call, variable, &old, fits, |new| {
                c.copy_elements(new, &from);
                unshare(c, types, new);
            })
        }
        Entry::AllocatableDeallocate if is_handled => {
            call.usually(!old.base.is_null(), || deallocate(c, types, variable, &old))
        }
        Entry::PointerDeallocate if is_handled => {
            // The target may have no footer. If LLVM knew which variable it is, it would take the
            // read beyond its end for one that never happens.
            let old = Array { base: old.base.opaque(), ..old };
            let is_whole = || footer(c, &old).load_unaligned(word(c)).equals(seal(c, &old));
            call.usually(c.choose(old.base.is_null(), || c.flag(false), is_whole), || {
                // `malloc` may hand this block to an allocatable next.
                footer(c, &old).volatile(word(c)).store(c.index(0).to(word(c)));
                deallocate(c, types, variable, &old);
            })
        }
        _ => None,
    }
}

/// `wanted` has the bounds that the statement asks for.
fn allocate<'c>(
    call: &Call<'c, '_, '_>,
    variable: Term<'c>,
    wanted: &Array<'c>,
    is_usual: Term<'c>,
    fill: impl FnOnce(&Array<'c>),
) -> Replaced<'c> {
    let (c, is_pointer) = (call.c, call.entry == Entry::PointerAllocate);
    // Each partial product is checked, so none has wrapped round.
    let (mut is_usual, mut bytes) = (is_usual, c.index(1));
    for factor in wanted.dimensions.iter().map(|it| it.extent).chain([wanted.size]) {
        bytes = bytes * factor;
        is_usual =
            is_usual & factor.is_above(-1) & factor.is_below(LONGEST) & bytes.is_below(LONGEST);
    }
    let (is_usual, bytes) = match is_pointer {
        true => (is_usual, padded(c, bytes) + word_size(c)),
        false => (is_usual & wanted.base.is_null(), bytes),
    };

    let new = wanted.packed_at(c.choose(is_usual, || c.try_to_allocate(bytes), || c.null()));
    call.usually(!new.base.is_null(), || {
        if is_pointer {
            footer(c, &new).store(seal(c, &new));
        }
        fill(&new);
        new.update_descriptor(variable);
    })
}

fn word(c: &Code) -> Type {
    c.layouts.size_type()
}

fn word_size(c: &Code) -> i64 {
    (c.layouts.target().pointer_bits() / 8).into()
}

fn padded<'c>(c: &Code, bytes: Term<'c>) -> Term<'c> {
    (bytes + (word_size(c) - 1)) & -word_size(c)
}

/// The word after a pointer's target, by which the runtime knows that it was allocated as a whole.
fn footer<'c>(c: &Code, target: &Array<'c>) -> Term<'c> {
    target.base.at(padded(c, target.bytes()))
}

fn seal<'c>(c: &Code, target: &Array<'c>) -> Term<'c> {
    !target.base.to(word(c))
}
