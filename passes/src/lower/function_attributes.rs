//! `function-attributes`: tells LLVM what Fortran promises about dummy arguments.
//!
//! It uses `noalias` on parameters, which LLVM turns into fresh scopes for each call that it inlines.
//! Type-based alias tags would be reused from one inlined call to the next, which is wrong.

use firabi_ir::{
    Attr, Attrs, Body, Function, Module, OpKind, PointerKind, Result, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;

use crate::support::{Context, for_each_definition};

/// With any of these, other names for the argument are allowed.
const SHARED: [&str; 4] = ["fir.target", "fir.volatile", "fir.asynchronous", "fir.host_assoc"];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !context.options.optimize {
        return Ok(());
    }
    for_each_definition(module, |function| {
        // C callers of a BIND(C) procedure know nothing of Fortran's rules.
        if !function.attrs.has("fir.bindc_name") && !function.is_kernel() {
            mark_unaliased(function);
        }
        Ok(())
    })
}

fn mark_unaliased(function: &mut Function) {
    let dummies = declared_dummies(&function.body);
    for at in 0..function.inputs().len() {
        let (value, ty) = (function.arguments()[at], function.inputs()[at]);
        let attrs = &mut function.argument_attrs_mut()[at];
        if dummies.contains(&value) && is_plain_reference(ty, attrs) {
            attrs.set("llvm.noalias", Attr::UNIT);
        }
    }
}

fn is_plain_reference(ty: Type, attrs: &Attrs) -> bool {
    let TypeKind::Pointer { kind: PointerKind::Ref, pointee, volatile: false } = *ty.kind() else {
        return false;
    };
    !matches!(pointee.kind(), TypeKind::BoxProc(_)) && !SHARED.iter().any(|name| attrs.has(name))
}

/// The values that flang declares as dummy arguments to which the rules apply. FIR from elsewhere
/// has no such declarations, and promises nothing.
fn declared_dummies(body: &Body) -> FxHashSet<Value> {
    let declarations = body.walk(Body::ROOT).into_iter().map(|op| &body[op]);
    declarations
        .filter(|op| {
            op.kind == OpKind::Declare && op.optional(3).is_some() && !op.attrs.has(super::INLINED)
        })
        .filter(|op| {
            let shares = ["target", "pointer", "volatile", "asynchronous"];
            !shares.iter().any(|flag| op.attrs.has_flag("fortran_attrs", flag))
        })
        .map(|op| underlying(body, op.operands[0]))
        .collect()
}

/// Looks through conversions, and through the `boxchar` that `target-rewrite` puts together.
fn underlying(body: &Body, mut value: Value) -> Value {
    while let Some(op) = body.defining_op(value)
        && matches!(op.kind, OpKind::Convert | OpKind::UnboxChar | OpKind::EmboxChar)
    {
        value = op.operands[0];
    }
    value
}
