//! Removes what inlining leaves unused: addresses of callees, and private functions.

use firabi_ir::dialect::Linkage;
use firabi_ir::{Body, Definition, Item, Module, OpKind, Result, Rewrite, Value, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::symbols::symbol_uses;

/// Erases the `fir.convert` and `fir.address_of` behind each of `targets`, if nothing else uses them.
pub fn erase_targets(body: &mut Body, targets: &[Value]) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let (mut uses, mut unused) = (body.use_counts(), FxHashSet::default());
    let mut pending = targets.to_vec();
    while let Some(value) = pending.pop() {
        if let Definition::Result(op) = body.definition(value)
            && matches!(body[op].kind, OpKind::Convert | OpKind::AddressOf)
            && uses[value.index()] == 0
            && unused.insert(op)
        {
            body[op].uses().for_each(|operand| uses[operand.index()] -= 1);
            pending.extend(body[op].uses());
        }
    }
    body.rewrite(|_, op| Ok(if unused.contains(&op) { Rewrite::Done } else { Rewrite::Keep }))
}

pub fn remove_private_functions(module: &mut Module) {
    let (private, roots): (Vec<_>, Vec<_>) = module.items.iter().partition(|item| is_private(item));
    let mut unreached: FxHashMap<_, _> =
        private.into_iter().filter_map(|item| Some((item.name()?, item))).collect();
    let mut pending = roots;
    while !unreached.is_empty()
        && let Some(item) = pending.pop()
    {
        pending.extend(symbol_uses(item).iter().filter_map(|it| unreached.remove(&it.symbol)));
    }
    let unreached: FxHashSet<_> = unreached.into_keys().collect();
    module.items.retain(|item| item.name().is_none_or(|name| !unreached.contains(&name)));
}

/// A kernel is launched from outside its module.
fn is_private(item: &Item) -> bool {
    matches!(item, Item::Function(function)
        if !function.is_declaration()
            && !function.is_kernel()
            && (function.visibility == Visibility::Private
                || function.known_linkage().is_some_and(Linkage::is_local)))
}
