//! `forced-inlining`: keeps LLVM within our bounds on growth.
//!
//! LLVM inlines whatever is marked `forceinline`, at any level and at any cost. A call that would take
//! its caller past the bounds is marked `noinline`, which LLVM obeys first.

use firabi_ir::dialect::InlineDirective;
use firabi_ir::{Body, Item, Module, Result, key};

use super::policy::allowance;
use crate::analysis::call_graph::CallGraph;
use crate::context::Context;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let has_forced_call = |body: &Body| {
        body.all_ops().any(|op| op.attrs.inline_directive().contains(InlineDirective::ALWAYS))
    };
    if !module.functions().any(|it| it.attrs.is_inlining_forced() || has_forced_call(&it.body)) {
        return Ok(());
    }
    let graph = CallGraph::new(&module.items);
    let is_callee_forced: Vec<_> = module
        .items
        .iter()
        .map(|item| matches!(item, Item::Function(it) if it.attrs.is_inlining_forced()))
        .collect();
    let mut sizes = vec![0; module.items.len()];
    for &caller in graph.levels.iter().flatten() {
        let Some((body, _)) = module.items[caller].code_mut() else { continue };
        let (own, mut gained) = (body.walk(Body::ROOT).len(), 0);
        for site in &graph.sites[caller] {
            let attrs = &mut body[site.op].attrs;
            let Some(callee) =
                site.callee.filter(|&at| is_callee_forced[at] || attrs.is_inlining_forced())
            else {
                continue;
            };
            if graph.is_recursive[callee] || gained + sizes[callee] > allowance(own, graph.callers)
            {
                attrs.write(key::CALL_INLINING, InlineDirective::NEVER);
            } else {
                gained += sizes[callee];
            }
        }
        sizes[caller] = own as u64 + gained;
    }
    Ok(())
}
