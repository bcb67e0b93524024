//! Chooses how a pointer parameter looks in Fortran. Every choice passes the same address.

use std::collections::HashSet;

use clang::{Entity, EntityKind, Type, TypeKind};
use glob::Pattern;

use super::types::{bare, elements, is_const};
use crate::commands::bind::Request;
use crate::commands::c::types::{is_array, pointee_of};
use crate::process::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Array,
    /// `type(c_ptr), value`
    Address,
}

pub(super) struct Pointers<'a, 'tu> {
    /// The structs whose addresses some function hands out. Fortran has those as a `c_ptr`.
    handles: HashSet<Entity<'tu>>,
    /// Later ones take precedence.
    choices: Vec<Choice<'a>>,
}

struct Choice<'a> {
    flag: &'static str,
    pattern: &'a Pattern,
    form: Form,
    is_used: bool,
}

fn record_of(ty: Type) -> Option<Entity> {
    let ty = ty.get_canonical_type();
    Some(ty.get_declaration().filter(|_| ty.get_kind() == TypeKind::Record)?.get_canonical_entity())
}

impl<'a, 'tu> Pointers<'a, 'tu> {
    pub fn new(entities: &[Entity<'tu>], request: &'a Request) -> Self {
        let mut handles = HashSet::new();
        let functions = entities.iter().filter(|it| it.get_kind() == EntityKind::FunctionDecl);
        for ty in functions.filter_map(Entity::get_type) {
            let outputs =
                ty.get_argument_types().unwrap_or_default().into_iter().filter_map(pointee_of);
            let outputs = outputs.filter(|&it| !is_const(it)).chain(ty.get_result_type());
            handles.extend(
                outputs.filter_map(|it| record_of(it.get_canonical_type().get_pointee_type()?)),
            );
        }
        let flags = [
            ("--address", &request.address, Form::Address),
            ("--array", &request.array, Form::Array),
            ("--scalar", &request.scalar, Form::Scalar),
        ];
        let choices = flags.into_iter().flat_map(|(flag, patterns, form)| {
            patterns.iter().map(move |pattern| Choice { flag, pattern, form, is_used: false })
        });
        Self { handles, choices: choices.collect() }
    }

    /// What the user has asked for. `label` is `FUNCTION:PARAMETER`.
    pub fn chosen(&mut self, label: &str) -> Option<Form> {
        let mut form = None;
        for choice in self.choices.iter_mut().filter(|it| it.pattern.matches(label)) {
            (choice.is_used, form) = (true, Some(choice.form));
        }
        form
    }

    /// `written` is the parameter's type, which may be an array.
    pub fn usual(&self, written: Type<'tu>, pointee: Type<'tu>) -> Form {
        let kind = pointee.get_canonical_type().get_kind();
        match record_of(elements(pointee).0) {
            _ if is_array(bare(written)) || is_array(bare(pointee)) => Form::Array,
            Some(record) if self.handles.contains(&record) => Form::Address,
            Some(_) => Form::Scalar,
            // `T **` nearly always receives one pointer, and `T *const *` cannot.
            None if kind == TypeKind::Pointer && !is_const(pointee) => Form::Scalar,
            None => Form::Array,
        }
    }

    pub fn refuse_unused_patterns(&self) -> Result<(), Failure> {
        let Some(Choice { flag, pattern, .. }) = self.choices.iter().find(|it| !it.is_used) else {
            return Ok(());
        };
        Err(Failure::message(format!(
            "{flag} '{pattern}' matches no FUNCTION:PARAMETER that points at a type which Fortran has"
        )))
    }
}
