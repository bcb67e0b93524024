//! `alias-hosts`: marks the internal procedures that may see one allocatable of their host by two names.
//!
//! The results of a function and of its `entry` points are one variable, and nothing in the internal
//! procedure says so. It is rare, so one such host marks the whole module.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, Function, Module, Op, OpKind, Result, key, view};

use crate::context::Context;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let is_internal = |function: &Function| function.attrs.holds(key::HOST_SYMBOL);
    if module.functions().any(is_internal) && module.functions().any(|it| shares_synonym(&it.body))
    {
        for function in module.functions_mut().filter(|it| is_internal(it)) {
            function.attrs.mark(key::HOST_HAS_SYNONYMS);
        }
    }
    Ok(())
}

/// Whether an internal procedure uses an allocatable that is declared as another variable.
fn shares_synonym(body: &Body) -> bool {
    body.all_ops().filter_map(Op::try_view).any(|view::Declare { address, flags, .. }| {
        flags.contains(VariableFlags::ALLOCATABLE | VariableFlags::INTERNAL_ASSOC)
            && (body.defining_op(address))
                .is_some_and(|source| matches!(source.kind, OpKind::Declare | OpKind::Convert))
    })
}
