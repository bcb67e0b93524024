//! The reference graph of a lowered module's symbols, and an estimate of how much work each is for
//! LLVM.

use firabi_ir::{Body, Item, Module, Name, OpKind, key};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// LLVM's inliner counts a call as this many instructions.
const CALL_COST: u32 = 6;

/// One for each item of the module, at the item's position.
#[derive(Default)]
pub(super) struct Node {
    /// The number of a function's operations.
    pub weight: usize,
    /// A low estimate of the function's size for LLVM's inliner, in instructions.
    pub cost: u32,
    /// The positions of the definitions that it names. Type descriptions, which the emitter
    /// looks up by itself, are not included.
    pub references: Vec<usize>,
    /// Some call of it must be inlined, at any level of optimisation.
    pub must_inline: bool,
    /// Its address may be compared: a global's value holds it, or it is a function that is used
    /// other than by a call.
    pub has_identity: bool,
}

pub(super) fn linkage(item: &Item) -> Option<&'static str> {
    match item {
        Item::Function(function) if !function.is_declaration() => Some(function.linkage()),
        Item::Global(global) if !global.is_declaration() || global.linkage() != "external" => {
            Some(global.linkage())
        }
        _ => None,
    }
}

pub(super) fn nodes(module: &Module, positions: &FxHashMap<Name, usize>) -> Vec<Node> {
    let scans: Vec<_> = module.items.par_iter().map(|item| scan(item, module, positions)).collect();
    let (mut nodes, marks): (Vec<_>, Vec<_>) = scans.into_iter().unzip();
    for (at, mark) in marks.into_iter().flatten() {
        match mark {
            Mark::MustInline => nodes[at].must_inline = true,
            Mark::HasIdentity => nodes[at].has_identity = true,
        }
    }
    nodes
}

/// A property of a symbol that is found while scanning one of its users.
enum Mark {
    MustInline,
    HasIdentity,
}

fn scan(
    item: &Item,
    module: &Module,
    positions: &FxHashMap<Name, usize>,
) -> (Node, Vec<(usize, Mark)>) {
    let (mut node, mut marks) = (Node::default(), Vec::new());
    let (body, attrs) = match item {
        Item::Function(function) => (&function.body, &function.attrs),
        Item::Global(global) => (&global.body, &global.attrs),
        _ => return (node, marks),
    };
    let is_function = matches!(item, Item::Function(_));
    node.must_inline = attrs.is_inlining_forced();
    for op in body.walk(Body::ROOT).into_iter().map(|id| &body[id]) {
        node.weight += usize::from(is_function);
        node.cost += cost(op.kind);
        let symbols = op.attrs.iter().filter_map(|(_, value)| positions.get(&value.as_symbol()?));
        for &at in symbols.filter(|&&at| linkage(&module.items[at]).is_some()) {
            node.references.push(at);
            let is_code = matches!(module.items[at], Item::Function(_));
            if op.kind == OpKind::Call && op.attrs.is_inlining_forced() {
                marks.push((at, Mark::MustInline));
            } else if !is_function || is_code && op.kind != OpKind::Call {
                marks.push((at, Mark::HasIdentity));
            }
        }
    }
    if attrs.holds(key::ALIAS_BOUNDARY) {
        node.cost = u32::MAX;
    }
    node.references.sort_unstable();
    node.references.dedup();
    (node, marks)
}

/// An operation's cost for the inliner. Memory operations are free, since most are on variables
/// that end up in registers.
fn cost(kind: OpKind) -> u32 {
    use OpKind as K;
    match kind {
        K::Call => CALL_COST,
        K::Constant | K::Undefined | K::ZeroBits | K::AddressOf | K::Convert | K::NoReassoc => 0,
        K::Declare | K::DummyScope | K::UseStatement | K::LifetimeStart | K::LifetimeEnd => 0,
        K::Shape | K::ShapeShift | K::Shift | K::Slice | K::FieldIndex | K::Branch => 0,
        K::Alloca | K::Load | K::Store | K::CoordinateOf | K::ArrayCoor => 0,
        _ => 1,
    }
}
