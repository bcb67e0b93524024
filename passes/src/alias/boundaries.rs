//! `alias-boundaries`: makes sure that no alias scope starts twice in one call of its function.
//!
//! A function leaves this pass either without any alias fact, or as a [boundary](key::ALIAS_BOUNDARY) whose scopes
//! all start outside its loops. It trusts no earlier pass, so it holds for FIR from anywhere.

use firabi_ir::{Body, Function, Module, OpKind, Result, key};
use rustc_hash::FxHashSet;

use super::forget_scopes;
use crate::analysis::cycles::repeating_blocks;
use crate::context::{Context, for_each_definition};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut forced = FxHashSet::default();
    for body in module.functions_mut().map(|function| &mut function.body) {
        for op in body.walk(Body::ROOT) {
            let call = &mut body[op];
            if call.kind == OpKind::Call && call.attrs.is_inlining_forced() {
                match call.callee() {
                    Some(callee) => _ = forced.insert(callee),
                    // LLVM may yet find the target, and would inline even a boundary.
                    None => _ = call.attrs.erase(key::CALL_INLINING),
                }
            }
        }
    }
    for_each_definition(module, |function| {
        let is_forced = forced.contains(&function.name) || function.attrs.is_inlining_forced();
        enforce(function, is_forced);
        Ok(())
    })
}

fn enforce(function: &mut Function, is_inlining_forced: bool) {
    if is_inlining_forced {
        function.argument_attrs_mut().iter_mut().for_each(|it| _ = it.erase(key::NOALIAS));
    }
    let has_noalias = function.argument_attrs().iter().any(|attrs| attrs.holds(key::NOALIAS));
    let body = &mut function.body;
    let declarations = body.all_ops().filter(|op| op.attrs.holds(key::DECLARED_SCOPES)).count();
    let keeps_scopes = declarations > 0
        && !is_inlining_forced
        && (has_noalias || function.attrs.holds(key::WANTS_ALIAS_FACTS))
        && declarations == declarations_that_run_once(body);
    if declarations > 0 && !keeps_scopes {
        forget_scopes(body, Body::ROOT);
    }
    if has_noalias || keeps_scopes {
        function.attrs.mark(key::ALIAS_BOUNDARY);
    } else {
        function.attrs.erase(key::ALIAS_BOUNDARY);
    }
}

fn declarations_that_run_once(body: &Body) -> usize {
    let repeating = repeating_blocks(body, Body::ROOT);
    let once = body.blocks(Body::ROOT).iter().filter(|block| !repeating.contains(block));
    once.flat_map(|&block| body.ops(block))
        .filter(|&&op| body[op].attrs.holds(key::DECLARED_SCOPES))
        .count()
}
