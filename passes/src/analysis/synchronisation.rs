//! Which functions may hand their memory to another thread, by a lock, a barrier or the like.

use firabi_ir::dialect::Linkage;
use firabi_ir::{Body, Effects, Function, Module, Name, Op, OpKind, Type, TypeKind, Value, key};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::{callee_of, unconverted};
use crate::flang::names::is_intrinsic;

/// The definitions that may. Any code that we cannot see is taken to.
pub fn synchronising_functions(module: &Module) -> FxHashSet<Name> {
    let functions: FxHashMap<_, _> = module.functions().map(|it| (it.name, it)).collect();
    let definitions: Vec<_> = module.functions().filter(|it| !it.is_declaration()).collect();
    let callees: Vec<_> =
        definitions.par_iter().map(|it| visible_callees(&it.body, &functions)).collect();

    let (mut pending, mut callers) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for (function, callees) in definitions.iter().zip(callees) {
        pending.extend(callees.is_none().then_some(function.name));
        for callee in callees.into_iter().flatten() {
            callers.entry(callee).or_default().push(function.name);
        }
    }
    let mut found = FxHashSet::default();
    while let Some(name) = pending.pop() {
        found.insert(name);
        pending.extend(callers.remove(&name).into_iter().flatten());
    }
    found
}

/// The definitions that a body calls, or `None` if it may synchronise whatever they do.
fn visible_callees(body: &Body, functions: &FxHashMap<Name, &Function>) -> Option<Vec<Name>> {
    let mut callees = Vec::new();
    for op in body.all_ops() {
        if op.kind.effects() != Effects::Unknown {
            continue;
        }
        let callee = functions.get(&callee_of(body, op)?)?;
        if callee.is_declaration() {
            is_plain_library_call(body, op, callee).then_some(())?;
        } else {
            (!callee.known_linkage().is_some_and(Linkage::is_replaceable)).then_some(())?;
            callees.push(callee.name);
        }
    }
    Some(callees)
}

/// The runtime comes back to the program only through a derived type or a procedure that it is given.
fn is_plain_library_call(body: &Body, call: &Op, callee: &Function) -> bool {
    if is_intrinsic(callee.name) {
        return !["llvm.nvvm.", "llvm.amdgcn."]
            .iter()
            .any(|it| callee.name.as_str().starts_with(it));
    }
    callee.attrs.holds(key::RUNTIME)
        && !callee.attrs.holds(key::SYNCHRONISES)
        && call.call_arguments().iter().all(|&it| is_plain(body, it))
}

/// Whether a value leads to nothing but numbers and characters.
fn is_plain(body: &Body, passed: Value) -> bool {
    let is_descriptor = |ty: Type| ty.pointee().unwrap_or(ty).is_box();
    let root = unconverted(body, passed);
    if body.defining_op(root).is_some_and(|op| matches!(op.kind, OpKind::Absent | OpKind::ZeroBits))
    {
        return true;
    }
    let element = body.ty(root).entity().element();
    (element.is_number() || matches!(element.kind(), TypeKind::Char { .. }))
        && is_descriptor(body.ty(root)) == is_descriptor(body.ty(passed))
}
