//! What must not be inlined.

use firabi_ir::{Attr, Attrs, Op};

use super::byval;
use crate::inline::{Call, Refusal};
use crate::support::call_targets::callee_of;
use crate::support::properties::{has_property, is_set};

/// C's functions that return twice. A Fortran interface has no way to say so.
const RETURN_TWICE: [&str; 7] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "getcontext"];

/// Attributes that put an argument in another place, so that the call and the callee must agree.
const PLACEMENT: [&str; 5] = ["llvm.byval", "llvm.byref", "llvm.sret", "llvm.nest", "llvm.inreg"];

pub fn check_arguments(call: &Call) -> Result<(), Refusal> {
    Refusal::when(has_property(&call.op.attrs, "noinline"), "the call is marked `noinline`")?;
    for (ours, theirs) in call.op.argument_attrs().iter().zip(call.callee.argument_attrs()) {
        // Until `target-rewrite`, a call may leave these to its callee.
        let disagrees = PLACEMENT.iter().any(|name| {
            (call.is_rewritten || ours.has(name)) && ours.get(name) != theirs.get(name)
        });
        Refusal::when(disagrees, "the call and the callee disagree on how an argument travels")?;
        Refusal::when(
            theirs.has("llvm.byval") && byval::copy_layout(theirs, call.layouts).is_none(),
            "the size of a `byval` argument is not known",
        )?;
    }
    // Such a result is only a value on paper, until `abstract-results` gives it the caller's storage.
    let has_dynamic_result = call.callee.results().iter().any(|ty| ty.has_dynamic_size());
    Refusal::when(has_dynamic_result, "the size of its result is known only at run time")
}

pub fn check_callee(call: &Call) -> Result<(), Refusal> {
    let (callee, caller) = (&call.callee.attrs, call.caller_attrs);
    let has = |property| has_property(callee, property);
    let is_kernel =
        call.callee.is_kernel() || matches!(cuda_kind(callee), "global" | "grid_global");
    Refusal::when(is_kernel, "the callee is a kernel")?;
    Refusal::when(
        cuda_kind(callee) == "device" && cuda_kind(caller) == "host" && !call.is_in_launch,
        "the callee is device code and the caller is not",
    )?;
    Refusal::when(
        has("noinline") || has("optnone") || has("optimize_none") || has("naked"),
        "the callee is marked `noinline`",
    )?;
    Refusal::when(callee.get("func.varargs").is_some_and(is_set), "the callee is variadic")?;
    Refusal::when(has("returns_twice"), "the callee returns twice")?;
    Refusal::when(
        has("strictfp") != has_property(caller, "strictfp"),
        "only one of the caller and the callee is `strictfp`",
    )?;
    Refusal::when(
        matches!(call.callee.linkage(), "weak" | "linkonce" | "extern_weak" | "common"),
        "the linker may replace the callee by another definition",
    )?;
    let needs_other_cpu = ["target_cpu", "target_features"]
        .iter()
        .any(|name| callee.has(name) && callee.get(name) != caller.get(name));
    Refusal::when(needs_other_cpu, "the callee is built for another processor")
}

/// The word in CUDA Fortran's `attributes(...)`.
fn cuda_kind(function: &Attrs) -> &'static str {
    function.get("cuf.proc_attr").and_then(Attr::body).unwrap_or("host")
}

/// Whether `op`, of the callee, is a call such as `setjmp`, which the caller's code does not expect.
pub fn returns_twice(call: &Call, op: &Op) -> bool {
    callee_of(&call.callee.body, op).is_some_and(|name| {
        RETURN_TWICE.contains(&name.as_str())
            || has_property(&op.attrs, "returns_twice")
            || call.attrs_of(name).is_some_and(|attrs| has_property(attrs, "returns_twice"))
    })
}
