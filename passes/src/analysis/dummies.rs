//! Which arguments a function may take to be the only way to their memory, for as long as it runs.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::key::Key;
use firabi_ir::{Attrs, Body, Function, Region, key, view};

use super::provenance::{Provenance, Storage};

/// With any of these, Fortran allows other names for a dummy argument.
const SHARING_FLAGS: VariableFlags = (VariableFlags::TARGET.union(VariableFlags::POINTER))
    .union(VariableFlags::VOLATILE.union(VariableFlags::ASYNCHRONOUS));
const SHARING_ATTRIBUTES: [Key<()>; 4] =
    [key::TARGET_ARGUMENT, key::VOLATILE_ARGUMENT, key::ASYNCHRONOUS_ARGUMENT, key::HOST_LINK];

/// For each argument of `function`, whose code is `region`: whether it is `noalias` or falls under
/// Fortran's rules for dummy arguments. FIR that declares no dummies promises nothing.
pub fn unaliased_arguments(
    function: &Function,
    body: &Body,
    region: Region,
    provenance: &Provenance,
) -> Vec<bool> {
    let attrs = function.argument_attrs();
    let is_stated = |attrs: &Attrs| attrs.holds(key::NOALIAS) || attrs.holds(key::IS_UNALIASED);
    let mut unaliased: Vec<_> = attrs.iter().map(is_stated).collect();
    // C callers of a BIND(C) procedure know nothing of Fortran's rules.
    if function.attrs.holds(key::BINDC_NAME) || function.is_kernel() {
        return unaliased;
    }
    for op in body.walk(region).into_iter().map(|op| &body[op]) {
        if let Some(view::Declare { address, dummy_scope: Some(_), flags, .. }) = op.try_view()
            && !op.attrs.holds(key::INLINED)
            && let Storage::Argument(at) = provenance.of(address)
            && let Some(attrs) = attrs.get(at)
        {
            unaliased[at] |= !SHARING_ATTRIBUTES.iter().any(|&it| attrs.holds(it))
                && !flags.intersects(SHARING_FLAGS);
        }
    }
    unaliased
}
