//! Which arguments a function may take to be the only way to their memory, for as long as it runs.

use firabi_ir::{Body, Function, OpKind, Region};

use super::{Provenance, Storage};
use crate::lower::INLINED;

/// With any of these, Fortran allows other names for a dummy argument.
const SHARING_FLAGS: [&str; 4] = ["target", "pointer", "volatile", "asynchronous"];
const SHARING_ATTRIBUTES: [&str; 4] =
    ["fir.target", "fir.volatile", "fir.asynchronous", "fir.host_assoc"];

/// For each argument of `function`, whose code is `region`: whether it is `noalias` or falls under
/// Fortran's rules for dummy arguments. FIR that declares no dummies promises nothing.
pub fn unaliased_arguments(
    function: &Function,
    body: &Body,
    region: Region,
    provenance: &Provenance,
) -> Vec<bool> {
    let attrs = function.argument_attrs();
    let mut unaliased: Vec<_> = attrs.iter().map(|attrs| attrs.has("llvm.noalias")).collect();
    // C callers of a BIND(C) procedure know nothing of Fortran's rules.
    if function.attrs.has("fir.bindc_name") || function.is_kernel() {
        return unaliased;
    }
    for op in body.walk(region).into_iter().map(|op| &body[op]) {
        if op.kind == OpKind::Declare
            && op.optional(3).is_some()
            && !op.attrs.has(INLINED)
            && let Storage::Argument(at) = provenance.of(op.operands[0])
            && let Some(attrs) = attrs.get(at)
        {
            unaliased[at] |= !SHARING_ATTRIBUTES.iter().any(|name| attrs.has(name))
                && !SHARING_FLAGS.iter().any(|flag| op.attrs.has_flag("fortran_attrs", flag));
        }
    }
    unaliased
}
