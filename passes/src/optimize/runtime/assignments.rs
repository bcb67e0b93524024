//! `assignments`: assignment of sections, strings, allocatables and derived types.

use firabi_ir::{Module, Result, Type, TypeKind};

use super::derived_types::{DerivedTypes, Handling};
use super::records::{destroy, unshare};
use super::{Call, Replaced, replace_calls};
use crate::build::{Array, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] =
    &[Entry::Assign, Entry::AssignTemporary, Entry::AssignExplicitLengthCharacter];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, DerivedTypes::of, replace)
}

/// Whether two types differ in no more than the length of a string.
pub(super) fn are_alike(first: Type, second: Type) -> bool {
    match (first.kind(), second.kind()) {
        (TypeKind::Char { kind, .. }, TypeKind::Char { kind: other, .. }) => kind == other,
        _ => first == second,
    }
}

fn replace<'c>(call: &Call<'c, '_, '_>, types: &DerivedTypes) -> Replaced<'c> {
    let (c, (variable, to), from) =
        (call.c, call.variable(Parameter::To)?, call.array(Parameter::From)?);
    let is_whole = from.rank() == to.rank();
    if !are_alike(to.element, from.element)
        || !is_whole && from.rank() > 0
        || types.handling(to.element) == Handling::Runtime
    {
        return None;
    }
    // A temporary starts out undefined, so it owns nothing yet.
    let assignment = Assignment { c, types, owns_data: call.entry != Entry::AssignTemporary };
    let is_allocatable = Ownership::of(variable.ty().pointee()?) == Ownership::Allocatable;
    let takes_length = is_allocatable && call.entry != Entry::AssignExplicitLengthCharacter;
    let is_text = matches!(to.element.kind(), TypeKind::Char { kind: 1, .. });
    if is_text && to.rank() == 0 && !is_allocatable {
        let shared = to.size.min(from.size);
        c.move_bytes(to.base, from.base, shared);
        c.fill_with_blanks(to.base.at(shared), to.size - shared);
        return Some(Vec::new());
    }

    let fits = || {
        let has_room = || to.size.equals(from.size) & to.has_shape_of(&from);
        c.choose(to.base.is_null(), || c.flag(false), has_room)
    };
    let has_value = !from.base.is_null();
    if !is_allocatable || !is_whole {
        return call.usually(has_value & fits(), || assignment.overwrite(&to, &from));
    }
    let can_change = takes_length && matches!(to.element.kind(), TypeKind::Char { len: None, .. });
    let is_usual = if can_change { has_value } else { has_value & to.size.equals(from.size) };
    call.usually(is_usual, || {
        c.either(
            fits(),
            || assignment.overwrite(&to, &from),
            || assignment.reallocate(variable, &to, &from),
        );
    })
}

/// The source is always read in full before anything is freed, since it may be part of the variable.
struct Assignment<'c, 'a, 'm> {
    c: &'c Code<'a, 'm>,
    types: &'c DerivedTypes,
    owns_data: bool,
}

impl<'c> Assignment<'c, '_, '_> {
    fn copy_of(&self, from: &Array<'c>) -> Array<'c> {
        let copy = from.allocate_like();
        self.c.copy_elements(&copy, from);
        unshare(self.c, self.types, &copy);
        copy
    }

    fn release(&self, old: &Array) {
        if self.owns_data {
            destroy(self.c, self.types, old);
        }
    }

    fn overwrite(&self, to: &Array<'c>, from: &Array<'c>) {
        let from = if from.rank() < to.rank() { &from.spread_over(to) } else { from };
        if self.types.handling(to.element) == Handling::Plain {
            return self.c.move_elements(to, from);
        }
        let copy = self.copy_of(from);
        self.release(to);
        self.c.copy_elements(to, &copy);
        self.c.free(copy.base);
    }

    fn reallocate(&self, variable: Term<'c>, old: &Array<'c>, from: &Array<'c>) {
        let new = self.copy_of(from);
        self.c.when(!old.base.is_null(), || {
            self.release(old);
            self.c.free(old.base);
        });
        new.update_descriptor(variable);
    }
}
