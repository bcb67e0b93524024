//! Which symbols must share a part for LLVM to do as well as on the whole module, and which can be
//! in several.

use firabi_ir::{Item, Module};
use firabi_passes::Layouts;

use super::Needs;
use super::graph::{Node, linkage};

/// LLVM inlines a function of 45 instructions, and of about twice that with all its bonuses.
pub(super) const INLINE_COST: u32 = 120;

/// A larger constant is not worth a copy in each part: loads from it are seldom folded.
const COPIED_BYTES: u64 = 16 << 10;

/// What a part does about a definition whose home is another part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// It uses the one at home.
    Declared,
    /// LLVM may look into a copy, and then drops it.
    Copied,
    /// It is local and nothing compares its address, so each part has its own, and none is home.
    Repeated,
    /// It is local, and whatever uses it is in its home.
    Private,
}

pub(super) struct Ties {
    pub sharing: Vec<Sharing>,
    /// For each item, an earlier one of its cluster, or itself if it is the first.
    parents: Vec<usize>,
}

impl Ties {
    pub fn new(module: &Module, nodes: &[Node], layouts: &Layouts, needs: Needs) -> Self {
        let items = &module.items;
        let sharing = items.iter().zip(nodes).map(|it| sharing(it.0, it.1, layouts, needs));
        let mut ties = Self { sharing: sharing.collect(), parents: (0..items.len()).collect() };

        let mut users = vec![Vec::new(); items.len()];
        for (user, node) in nodes.iter().enumerate() {
            node.references.iter().for_each(|&used| users[used].push(user));
        }
        // The compile unit that describes a variable must be that of the code that uses it.
        let is_described = |item: &Item| {
            let is_variable = linkage(item).is_some_and(|word| !word.starts_with("linkonce"));
            needs.debug_info && is_variable && matches!(item, Item::Global(_))
        };
        let mut anchors: Vec<_> = (0..items.len())
            .filter(|&at| ties.sharing[at] == Sharing::Private || is_described(&items[at]))
            .collect();
        // What uses an anchor cannot be copied away from it. If it would have been, its own users
        // must come to it instead.
        while let Some(anchor) = anchors.pop() {
            for &user in &users[anchor] {
                let is_function = matches!(items[user], Item::Function(_));
                if !is_function && ties.sharing[anchor] != Sharing::Private {
                    continue;
                }
                ties.join(anchor, user);
                let (sharing, is_anchor) = match ties.sharing[user] {
                    Sharing::Copied => (Sharing::Declared, is_function),
                    Sharing::Repeated => (Sharing::Private, true),
                    unchanged => (unchanged, false),
                };
                ties.sharing[user] = sharing;
                anchors.extend(is_anchor.then_some(user));
            }
        }
        ties
    }

    /// The first item of the cluster.
    pub fn cluster(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.cluster(one), self.cluster(other));
        self.parents[one.max(other)] = one.min(other);
    }
}

/// How an item could be shared if it used nothing private.
fn sharing(item: &Item, node: &Node, layouts: &Layouts, needs: Needs) -> Sharing {
    let is_worth_copying = match item {
        Item::Global(global) => {
            let is_small = || layouts.of(global.ty).is_ok_and(|it| it.size <= COPIED_BYTES);
            needs.optimize && global.attrs.has("constant") && is_small()
        }
        _ => node.must_inline || needs.optimize && node.cost <= INLINE_COST,
    };
    let is_target = matches!(item, Item::Global(global) if global.attrs.has("target"));
    let has_identity = node.has_identity || is_target || needs.debug_info;
    match linkage(item) {
        Some("internal" | "private") if is_worth_copying && !has_identity => Sharing::Repeated,
        Some("internal") if !needs.optimize && !needs.debug_info && !node.must_inline => {
            Sharing::Declared
        }
        // LLVM does most with a symbol when it sees every use.
        Some("internal" | "private") => Sharing::Private,
        Some("external" | "linkonce_odr" | "weak_odr" | "available_externally")
            if is_worth_copying =>
        {
            Sharing::Copied
        }
        _ => Sharing::Declared,
    }
}
