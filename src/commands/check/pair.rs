//! Compares one Fortran procedure with one C function, for `firabi explain`.

use clang::Entity;
use firabi_passes::Layouts;

use super::{c, compare, fortran};
use crate::commands::interop::procedure::Procedure;

pub(crate) struct Disagreement {
    pub severity: &'static str,
    pub message: String,
}

/// C is the caller if Fortran has the definition. `None` if C does not list the parameters.
pub(crate) fn against_prototype(
    procedure: &Procedure,
    layouts: &Layouts,
    function: Entity,
) -> Option<Vec<Disagreement>> {
    let target = layouts.target();
    let (fortran, c) = (fortran::declared(procedure, layouts), c::prototype(function, target)?);
    let (caller, callee) = if procedure.is_definition { (&c, &fortran) } else { (&fortran, &c) };
    let found = compare::differences(caller, callee, target, &|_| false).into_iter();
    Some(found.map(|(kind, message)| Disagreement { severity: kind.severity(), message }).collect())
}
