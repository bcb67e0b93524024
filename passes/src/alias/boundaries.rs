//! `alias-boundaries`: makes sure that no alias scope starts twice in one call of its function.
//!
//! A function leaves this pass either without any alias fact, or as a [boundary](BOUNDARY) whose scopes
//! all start outside its loops. It trusts no earlier pass, so it holds for FIR from anywhere.

use firabi_ir::{Attr, Body, Function, Module, OpKind, Result};
use rustc_hash::FxHashSet;

use super::attributes::{BOUNDARY, DECLARED, SELECTED};
use super::forget_scopes;
use crate::support::cycles::repeating_blocks;
use crate::support::properties::is_inlining_forced;
use crate::support::{Context, for_each_definition};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut forced = FxHashSet::default();
    for body in module.functions_mut().map(|function| &mut function.body) {
        for op in body.walk(Body::ROOT) {
            let call = &mut body[op];
            if call.kind == OpKind::Call && is_inlining_forced(&call.attrs) {
                match call.callee() {
                    Some(callee) => _ = forced.insert(callee),
                    // LLVM may yet find the target, and would inline even a boundary.
                    None => _ = call.attrs.remove("inline_attr"),
                }
            }
        }
    }
    for_each_definition(module, |function| {
        let is_forced = forced.contains(&function.name) || is_inlining_forced(&function.attrs);
        enforce(function, is_forced);
        Ok(())
    })
}

fn enforce(function: &mut Function, is_inlining_forced: bool) {
    if is_inlining_forced {
        function.argument_attrs_mut().iter_mut().for_each(|it| _ = it.remove("llvm.noalias"));
    }
    let has_noalias = function.argument_attrs().iter().any(|attrs| attrs.has("llvm.noalias"));
    let body = &mut function.body;
    let declarations =
        body.walk(Body::ROOT).into_iter().filter(|&op| body[op].attrs.has(DECLARED)).count();
    let keeps_scopes = declarations > 0
        && !is_inlining_forced
        && (has_noalias || function.attrs.has(SELECTED))
        && declarations == declarations_that_run_once(body);
    if declarations > 0 && !keeps_scopes {
        forget_scopes(body, Body::ROOT);
    }
    if has_noalias || keeps_scopes {
        function.attrs.set(BOUNDARY, Attr::UNIT);
    } else {
        function.attrs.remove(BOUNDARY);
    }
}

fn declarations_that_run_once(body: &Body) -> usize {
    let repeating = repeating_blocks(body, Body::ROOT);
    let once = body.blocks(Body::ROOT).iter().filter(|block| !repeating.contains(block));
    once.flat_map(|&block| body.ops(block)).filter(|&&op| body[op].attrs.has(DECLARED)).count()
}
