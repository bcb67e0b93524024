//! Who calls whom, and an order in which callees come before their callers.

use firabi_ir::{Block, Body, Function, Item, Name, OpId, OpKind, Region};
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::call_targets::callee_of;
use crate::support::cycles::repeating_blocks;

/// The position of each function among its module's items.
pub type Positions = FxHashMap<Name, usize>;

/// The functions of one module. Those of a `gpu.module` and of the module around it never meet.
pub struct Functions<'a> {
    pub items: &'a [Item],
    pub positions: &'a Positions,
}

impl<'a> Functions<'a> {
    pub fn at(&self, position: usize) -> Option<&'a Function> {
        match &self.items[position] {
            Item::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn named(&self, name: Name) -> Option<&'a Function> {
        self.at(*self.positions.get(&name)?)
    }
}

/// What lies around an operation.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The region at whose start its stack slots belong.
    pub allocation_scope: Region,
    /// Whether its own region may have many blocks.
    pub allows_branches: bool,
    pub is_in_launch: bool,
    pub is_in_loop: bool,
}

/// Whether stack slots inside this operation must stay inside: each thread or iteration has its own.
pub fn is_allocation_scope(kind: OpKind) -> bool {
    matches!(kind, OpKind::GpuLaunch | OpKind::DoConcurrentLoop)
}

impl Surroundings {
    const FUNCTION: Self = Self {
        allocation_scope: Body::ROOT,
        allows_branches: true,
        is_in_launch: false,
        is_in_loop: false,
    };

    fn inside(self, kind: OpKind, region: Region) -> Self {
        use OpKind::{DoConcurrentLoop, DoLoop, ExecuteRegion, GpuLaunch, IterateWhile};
        Self {
            allocation_scope: if is_allocation_scope(kind) {
                region
            } else {
                self.allocation_scope
            },
            allows_branches: matches!(kind, ExecuteRegion | GpuLaunch),
            is_in_launch: self.is_in_launch || kind == GpuLaunch,
            is_in_loop: self.is_in_loop || matches!(kind, DoLoop | IterateWhile | DoConcurrentLoop),
        }
    }
}

pub struct Site {
    pub op: OpId,
    /// The callee's position, if the call is known to reach a function of this module.
    pub callee: Option<usize>,
    pub surroundings: Surroundings,
}

/// Its tables go by position among the module's items.
pub struct CallGraph {
    pub positions: Positions,
    pub sites: Vec<Vec<Site>>,
    /// How many calls of the function there are.
    pub calls: Vec<usize>,
    /// Whether the function can reach itself.
    pub is_recursive: Vec<bool>,
    /// Each function comes in a later level than its callees, recursive ones aside.
    pub levels: Vec<Vec<usize>>,
    /// How many functions call one that the module defines.
    pub callers: usize,
}

impl CallGraph {
    pub fn new(items: &[Item]) -> Self {
        let positions: Positions = (items.iter().enumerate())
            .filter(|(_, item)| matches!(item, Item::Function(_)))
            .filter_map(|(at, item)| Some((item.name()?, at)))
            .collect();
        let sites_of = |item: &Item| {
            let mut sites = Vec::new();
            if let Item::Function(Function { body, .. }) = item {
                find_sites(body, Body::ROOT, Surroundings::FUNCTION, &positions, &mut sites);
            }
            sites
        };
        let sites: Vec<_> = items.par_iter().map(sites_of).collect();
        let callees = |caller: usize| sites[caller].iter().filter_map(|site| site.callee);
        let is_defined =
            |at: usize| matches!(&items[at], Item::Function(it) if !it.is_declaration());

        let mut graph = DiGraph::<(), ()>::new();
        items.iter().for_each(|_| _ = graph.add_node(()));
        for caller in 0..items.len() {
            let edge = |callee| (NodeIndex::new(caller), NodeIndex::new(callee));
            graph.extend_with_edges(callees(caller).map(edge));
        }
        let (mut is_recursive, mut level_of) = (vec![false; items.len()], vec![0; items.len()]);
        let mut levels: Vec<Vec<usize>> = Vec::new();
        // Kosaraju's algorithm does not recurse, and gives callees first.
        for cycle in petgraph::algo::kosaraju_scc(&graph) {
            for at in cycle.iter().map(|node| node.index()) {
                is_recursive[at] = cycle.len() > 1 || callees(at).any(|callee| callee == at);
                level_of[at] = callees(at).map(|callee| level_of[callee] + 1).max().unwrap_or(0);
                if is_defined(at) {
                    levels.resize(levels.len().max(level_of[at] + 1), Vec::new());
                    levels[level_of[at]].push(at);
                }
            }
        }
        let callers = (0..items.len()).filter(|&at| callees(at).any(is_defined)).count();
        let mut calls = vec![0; items.len()];
        (0..items.len()).flat_map(callees).for_each(|callee| calls[callee] += 1);
        Self { positions, sites, calls, is_recursive, levels, callers }
    }
}

fn find_sites(
    body: &Body,
    region: Region,
    surroundings: Surroundings,
    positions: &Positions,
    sites: &mut Vec<Site>,
) {
    let repeating = repeating_blocks(body, region);
    let placed = |&block: &Block| body.ops(block).iter().map(move |&id| (block, id));
    for (block, id) in body.blocks(region).iter().flat_map(placed) {
        let op = &body[id];
        let is_in_loop = surroundings.is_in_loop || repeating.contains(&block);
        let surroundings = Surroundings { is_in_loop, ..surroundings };
        if matches!(op.kind, OpKind::Call | OpKind::Dispatch) {
            let callee = callee_of(body, op).and_then(|name| positions.get(&name).copied());
            sites.push(Site { op: id, callee, surroundings });
        }
        for &nested in &op.regions {
            let inside = surroundings.inside(op.kind, nested);
            firabi_ir::recurse(|| find_sites(body, nested, inside, positions, sites));
        }
    }
}
