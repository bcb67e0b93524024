//! What must not be inlined.

use firabi_ir::dialect::{CudaProcedure, Linkage, Property};
use firabi_ir::{Name, Op, Result, key};

use super::byval;
use crate::analysis::origin::callee_of;
use crate::context::{Call, Refusal};

/// C's functions that return twice. A Fortran interface has no way to say so.
const RETURN_TWICE: [&str; 7] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "getcontext"];

/// Attributes that put an argument in another place, so that the call and the callee must agree.
const PLACEMENT: [Name; 5] =
    [key::BYVAL.name(), key::BYREF.name(), key::SRET.name(), key::NEST.name(), key::INREG.name()];

pub fn check_arguments(call: &Call) -> Result<(), Refusal> {
    Refusal::when(call.op.attrs.has_property(Property::NoInline), "the call is marked `noinline`")?;
    for (ours, theirs) in call.op.argument_attrs().iter().zip(call.callee.argument_attrs()) {
        // Until `target-rewrite`, a call may leave these to its callee.
        let disagrees = PLACEMENT.iter().any(|&name| {
            (call.is_rewritten || ours.holds(name)) && ours.raw(name) != theirs.raw(name)
        });
        Refusal::when(disagrees, "the call and the callee disagree on how an argument travels")?;
        Refusal::when(
            theirs.holds(key::BYVAL) && byval::copy_layout(theirs, call.layouts).is_none(),
            "the size of a `byval` argument is not known",
        )?;
    }
    // Such a result is only a value on paper, until `abstract-results` gives it the caller's storage.
    let has_dynamic_result = call.callee.results().iter().any(|ty| ty.has_dynamic_size());
    Refusal::when(has_dynamic_result, "the size of its result is known only at run time")
}

pub fn check_callee(call: &Call) -> Result<(), Refusal> {
    let (callee, caller) = (&call.callee.attrs, call.caller_attrs);
    let has = |property| callee.has_property(property);
    let attributes = call.callee.cuda_procedure();
    let is_kernel = call.callee.is_kernel()
        || matches!(attributes, CudaProcedure::Global | CudaProcedure::GridGlobal);
    Refusal::when(is_kernel, "the callee is a kernel")?;
    let is_on_host = caller.read(key::CUDA_PROCEDURE).is_none_or(|it| it == CudaProcedure::Host)
        && !call.is_in_launch;
    Refusal::when(
        attributes == CudaProcedure::Device && is_on_host,
        "the callee is device code and the caller is not",
    )?;
    let forbidding =
        [Property::NoInline, Property::OptNone, Property::OptimizeNone, Property::Naked];
    Refusal::when(forbidding.into_iter().any(has), "the callee is marked `noinline`")?;
    Refusal::when(callee.or_empty(key::VARARGS), "the callee is variadic")?;
    Refusal::when(has(Property::ReturnsTwice), "the callee returns twice")?;
    Refusal::when(
        has(Property::StrictFp) != caller.has_property(Property::StrictFp),
        "only one of the caller and the callee is `strictfp`",
    )?;
    Refusal::when(
        call.callee.known_linkage().is_some_and(Linkage::is_replaceable),
        "the linker may replace the callee by another definition",
    )?;
    let needs_other_cpu = [key::FUNCTION_CPU, key::FUNCTION_FEATURES]
        .iter()
        .any(|&it| callee.holds(it) && callee.raw(it) != caller.raw(it));
    Refusal::when(needs_other_cpu, "the callee is built for another processor")
}

/// Whether `op`, of the callee, is a call such as `setjmp`, which the caller's code does not expect.
pub fn returns_twice(call: &Call, op: &Op) -> bool {
    callee_of(&call.callee.body, op).is_some_and(|name| {
        RETURN_TWICE.contains(&name.as_str())
            || op.attrs.has_property(Property::ReturnsTwice)
            || call.attrs_of(name).is_some_and(|attrs| attrs.has_property(Property::ReturnsTwice))
    })
}
