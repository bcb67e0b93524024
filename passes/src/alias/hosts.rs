//! `alias-hosts`: marks the internal procedures that may see one allocatable of their host by two names.
//!
//! The results of a function and of its `entry` points are one variable, and nothing in the internal
//! procedure says so. It is rare, so one such host marks the whole module.

use firabi_ir::{Attr, Body, Function, Module, OpKind, Result};

use super::attributes::HOST_HAS_SYNONYMS;
use crate::support::Context;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let is_internal = |function: &Function| function.attrs.has("fir.host_symbol");
    if module.functions().any(is_internal) && module.functions().any(|it| shares_synonym(&it.body))
    {
        for function in module.functions_mut().filter(|it| is_internal(it)) {
            function.attrs.set(HOST_HAS_SYNONYMS, Attr::UNIT);
        }
    }
    Ok(())
}

/// Whether an internal procedure uses an allocatable that is declared as another variable.
fn shares_synonym(body: &Body) -> bool {
    body.walk(Body::ROOT).into_iter().map(|op| &body[op]).any(|op| {
        op.kind == OpKind::Declare
            && ["allocatable", "internal_assoc"]
                .iter()
                .all(|it| op.attrs.has_flag("fortran_attrs", it))
            && (body.defining_op(op.operands[0]))
                .is_some_and(|source| matches!(source.kind, OpKind::Declare | OpKind::Convert))
    })
}
