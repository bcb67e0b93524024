//! Who calls whom, and an order in which callees come before their callers.

use firabi_ir::{Body, Function, Item, Name, OpId, OpKind};
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::nesting::{Surroundings, placed_ops};
use super::origin::callee_of;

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
        let sites_of = |item: &Item| match item {
            Item::Function(function) => find_sites(&function.body, &positions),
            _ => Vec::new(),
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

fn find_sites(body: &Body, positions: &Positions) -> Vec<Site> {
    let site = |(op, surroundings): (OpId, _)| {
        let callee = callee_of(body, &body[op]).and_then(|name| positions.get(&name).copied());
        matches!(body[op].kind, OpKind::Call | OpKind::Dispatch).then_some(Site {
            op,
            callee,
            surroundings,
        })
    };
    placed_ops(body).into_iter().filter_map(site).collect()
}
