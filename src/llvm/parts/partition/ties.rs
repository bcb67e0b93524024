//! Decides which symbols can be in several parts, and groups the others into clusters. A cluster
//! must stay in one part, so that LLVM optimises and describes it as it would in the whole module.

use firabi_ir::{Global, Item, Module, Type, TypeKind, key};
use firabi_passes::Layouts;

use super::Needs;
use super::graph::{Node, linkage};

/// LLVM inlines a function of 45 instructions, and of about twice that with all its bonuses.
pub(super) const INLINE_COST: u32 = 120;

/// A larger constant is not worth a copy in each part: loads from it are seldom folded.
const COPIED_BYTES: u64 = 16 << 10;

/// How parts other than its home get at a definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// They declare it.
    Declared,
    /// They hold a copy, which LLVM may inline or fold, and does not write out.
    Copied,
    /// A COMMON block under `-g`. Each procedure describes its own variables in the block, and the
    /// emitter gives them addresses only if the part has a definition. So each part that uses the
    /// block emits a copy, which is turned into a declaration before LLVM optimises the part.
    DebugCopied,
    /// It is local and nothing compares its address, so each part defines its own. It has no home.
    Repeated,
    /// They cannot: it is local, and all its users are in its home.
    Private,
}

pub(super) struct Ties {
    pub sharing: Vec<Sharing>,
    /// A union-find forest: for each item, an earlier one of its cluster, or itself if it is the
    /// first.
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
        let is_function = |at: usize| matches!(items[at], Item::Function(_));
        // An anchor is a symbol that must be in the same part as all its users.
        let mut anchors = Vec::new();
        for (at, item) in items.iter().enumerate() {
            match (ties.sharing[at], item) {
                (Sharing::Private, _) => anchors.push(at),
                (Sharing::Declared | Sharing::Copied, Item::Global(global))
                    if needs.debug_info && is_described(item) =>
                {
                    // Only a procedure that uses a module variable knows its lower bounds, so the
                    // variable goes with one. Other parts see it as another file would.
                    let has_home = |user: &&usize| ties.sharing[**user] != Sharing::Repeated;
                    match users[at].iter().filter(|&&user| is_function(user)).find(has_home) {
                        Some(&user) if !is_shared_storage(global) => ties.join(at, user),
                        _ => anchors.push(at),
                    }
                }
                _ => {}
            }
        }
        // A user of an anchor cannot be copied to other parts. If it would have been copied, it
        // becomes an anchor itself, so that LLVM can still inline it.
        while let Some(anchor) = anchors.pop() {
            for &user in &users[anchor] {
                let is_function = is_function(user);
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

/// Whether debug information may describe variables in this global.
fn is_described(global: &Item) -> bool {
    linkage(global).is_some_and(|word| !word.starts_with("linkonce"))
}

/// Whether a global may hold several variables, by COMMON or EQUIVALENCE. flang gives such storage
/// the type of a tuple if it has a value, and otherwise that of an array of bytes.
fn is_shared_storage(global: &Global) -> bool {
    matches!(global.ty.kind(), TypeKind::Tuple(_))
        || global.ty.element() == Type::I8 && global.ty != Type::I8
}

/// How an item could be shared if it used nothing private.
fn sharing(item: &Item, node: &Node, layouts: &Layouts, needs: Needs) -> Sharing {
    let is_worth_copying = match item {
        Item::Global(global) => {
            let is_small = || layouts.of(global.ty).is_ok_and(|it| it.size <= COPIED_BYTES);
            needs.optimize && global.attrs.holds(key::CONSTANT) && is_small()
        }
        _ => node.must_inline || needs.optimize && node.cost <= INLINE_COST,
    };
    let is_target = matches!(item, Item::Global(global) if global.attrs.holds(key::IS_TARGET));
    // Unoptimised, an internal procedure stays in its host's compile unit and is described once.
    let has_identity = node.has_identity || is_target || needs.debug_info && !needs.optimize;
    let is_tuple = matches!(item, Item::Global(it) if matches!(it.ty.kind(), TypeKind::Tuple(_)));
    let is_debug_copy = needs.debug_info
        && node.references.is_empty()
        && matches!(item, Item::Global(global) if is_shared_storage(global));
    match linkage(item) {
        Some("common") if is_debug_copy => Sharing::DebugCopied,
        Some("external") if is_debug_copy && is_tuple && !is_worth_copying => Sharing::DebugCopied,
        Some("internal" | "private") if is_worth_copying && !has_identity => Sharing::Repeated,
        Some("internal") if !needs.optimize && !needs.debug_info && !node.must_inline => {
            Sharing::Declared
        }
        // LLVM optimises a local symbol best when it sees every use.
        Some("internal" | "private") => Sharing::Private,
        Some("external" | "linkonce_odr" | "weak_odr" | "available_externally")
            if is_worth_copying =>
        {
            Sharing::Copied
        }
        _ => Sharing::Declared,
    }
}
