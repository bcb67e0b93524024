//! Which symbols an item uses.
//!
//! Any symbol in any attribute counts. So a new operation needs no rule here, and neither does an
//! attribute that we carry along without knowing it.

use firabi_ir::{Attr, AttrKind, Attrs, Item, Location, Name, OpKind, key};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Call,
    /// Its address is taken, or is put in a table of bindings.
    Address,
    /// It is only named, as a host is by its internal procedures. No code refers to it for that.
    Mention,
}

#[derive(Clone, Copy)]
pub struct SymbolUse {
    /// For a symbol in a nested module, the module.
    pub symbol: Name,
    pub how: Use,
    pub location: Location,
}

/// Those of its code come first, in order. A `gpu.module` has none, since its symbols are its own.
pub fn symbol_uses(item: &Item) -> Vec<SymbolUse> {
    let (Some((body, regions)), mut uses) = (item.code(), Vec::new()) else { return Vec::new() };
    let own = match item {
        Item::Function(function) => &function.attrs,
        Item::Global(global) => &global.attrs,
        Item::Symbol(symbol) => &symbol.op.attrs,
        _ => return uses,
    };
    let ops = regions.iter().flat_map(|&region| body.walk(region)).map(|op| &body[op]);
    let holders = ops.map(|op| (Some(op.kind), &op.attrs, op.location));
    for (kind, attrs, location) in holders.chain([(None, own, item.location())]) {
        for (name, attr) in attrs.iter() {
            let how = match kind {
                Some(OpKind::Call) if name == key::CALLEE.name() => Use::Call,
                Some(OpKind::AddressOf) if name == key::SYMBOL.name() => Use::Address,
                Some(OpKind::DispatchEntry) if name == key::PROCEDURE.name() => Use::Address,
                _ => Use::Mention,
            };
            map_symbols(attr, &mut |symbol| {
                uses.push(SymbolUse { symbol, how, location });
                symbol
            });
        }
    }
    uses
}

/// The symbols that an item's code calls or takes the address of.
pub fn references(item: &Item) -> impl Iterator<Item = SymbolUse> + use<> {
    symbol_uses(item).into_iter().filter(|it| it.how != Use::Mention)
}

/// The symbols whose address is taken anywhere in these items.
pub fn addressed<'m>(items: impl IntoIterator<Item = &'m Item>) -> FxHashSet<Name> {
    let uses = items.into_iter().flat_map(symbol_uses);
    uses.filter(|it| it.how == Use::Address).map(|it| it.symbol).collect()
}

/// The attribute with each symbol in it replaced; `None` if that changes nothing.
pub fn map_symbols(attr: Attr, replace: &mut impl FnMut(Name) -> Name) -> Option<Attr> {
    let mut each = |item: Attr| firabi_ir::recurse(|| map_symbols(item, replace)).unwrap_or(item);
    match attr.kind() {
        AttrKind::Array(items) => {
            let new: Vec<_> = items.iter().map(|&item| each(item)).collect();
            (new[..] != items[..]).then(|| Attr::array(new))
        }
        AttrKind::Dictionary(attrs) => {
            let new: Attrs = attrs.iter().map(|(name, item)| (name, each(item))).collect();
            (new != *attrs).then(|| Attr::dictionary(new))
        }
        AttrKind::Symbol(path) => {
            let first = replace(path[0]);
            let rest = path[1..].iter().copied();
            (first != path[0])
                .then(|| Attr::new(AttrKind::Symbol([first].into_iter().chain(rest).collect())))
        }
        _ => None,
    }
}
