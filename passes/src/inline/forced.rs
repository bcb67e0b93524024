//! `forced-inlining`: keeps LLVM within our bounds on growth.
//!
//! LLVM inlines whatever is marked `forceinline`, at any level and at any cost. A call that would take
//! its caller past the bounds is marked `noinline`, which LLVM obeys first.

use firabi_ir::{Attr, Body, Item, Module, OpKind, Result};

use super::call_graph::CallGraph;
use super::policy::allowance;
use crate::support::Context;
use crate::support::properties::is_inlining_forced;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let has_forced_call = |body: &Body| {
        let mut calls = body
            .walk(Body::ROOT)
            .into_iter()
            .map(|op| &body[op])
            .filter(|op| op.kind == OpKind::Call);
        calls.any(|call| call.attrs.has_flag("inline_attr", "always_inline"))
    };
    if !module.functions().any(|it| is_inlining_forced(&it.attrs) || has_forced_call(&it.body)) {
        return Ok(());
    }
    let graph = CallGraph::new(&module.items);
    let is_callee_forced: Vec<_> = module
        .items
        .iter()
        .map(|item| matches!(item, Item::Function(it) if is_inlining_forced(&it.attrs)))
        .collect();
    let mut sizes = vec![0; module.items.len()];
    for &caller in graph.levels.iter().flatten() {
        let Some((body, _)) = module.items[caller].code_mut() else { continue };
        let (own, mut gained) = (body.walk(Body::ROOT).len(), 0);
        for site in &graph.sites[caller] {
            let attrs = &mut body[site.op].attrs;
            let Some(callee) =
                site.callee.filter(|&at| is_callee_forced[at] || is_inlining_forced(attrs))
            else {
                continue;
            };
            if graph.is_recursive[callee] || gained + sizes[callee] > allowance(own, graph.callers)
            {
                attrs.set("inline_attr", Attr::dialect("fir.inline_attrs", "no_inline"));
            } else {
                gained += sizes[callee];
            }
        }
        sizes[caller] = own as u64 + gained;
    }
    Ok(())
}
