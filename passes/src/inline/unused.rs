//! Removes what inlining leaves unused: addresses of callees, and private functions.

use firabi_ir::{
    Attr, AttrKind, Attrs, Body, Definition, Item, Module, Name, OpKind, Result, Rewrite, Value,
    Visibility,
};
use rustc_hash::{FxHashMap, FxHashSet};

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
        for_each_reference(item, &mut |name| pending.extend(unreached.remove(&name)));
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
                || matches!(function.linkage(), "internal" | "private")))
}

/// Any symbol in any attribute counts, since those that we do not understand are kept too.
fn for_each_reference(item: &Item, found: &mut dyn FnMut(Name)) {
    let (attrs, body, regions) = match item {
        Item::Function(function) => (&function.attrs, &function.body, &[Body::ROOT][..]),
        Item::Global(global) => (&global.attrs, &global.body, &[Body::ROOT][..]),
        Item::Symbol(symbol) => (&symbol.op.attrs, &symbol.body, &symbol.op.regions[..]),
        _ => return,
    };
    let ops = regions.iter().flat_map(|&region| body.walk(region));
    for attrs in ops.map(|op| &body[op].attrs).chain([attrs]) {
        symbols_in_all(attrs, found);
    }
}

fn symbols_in_all(attrs: &Attrs, found: &mut dyn FnMut(Name)) {
    attrs.iter().for_each(|(_, attr)| symbols_in(attr, found));
}

fn symbols_in(attr: Attr, found: &mut dyn FnMut(Name)) {
    match attr.kind() {
        AttrKind::Symbol(path) => found(path[0]),
        AttrKind::Array(items) => items.iter().for_each(|&item| symbols_in(item, found)),
        AttrKind::Dictionary(attrs) => symbols_in_all(attrs, found),
        _ => {}
    }
}
