//! The control-flow graph of one region: an order to visit it in, and dominance.

use rustc_hash::FxHashMap;

use crate::{Block, Body, Region};

/// The order and dominance of one region's blocks.
pub struct Flow {
    order: Vec<Block>,
    positions: FxHashMap<Block, usize>,
    /// By position in `order`: when the dominator tree's walk enters and leaves each block.
    intervals: Vec<(usize, usize)>,
}

impl Flow {
    /// Analyses a region.
    pub fn new(body: &Body, region: Region) -> Self {
        let order = Self::reverse_postorder(body, region);
        let positions: FxHashMap<_, _> = order.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); order.len()];
        for (from, &block) in order.iter().enumerate() {
            for edge in body.terminator(block).iter().flat_map(|op| &op.successors) {
                predecessors[positions[&edge.block]].push(from);
            }
        }
        let intervals = tree_intervals(&immediate_dominators(&predecessors));
        Self { order, positions, intervals }
    }

    /// The blocks that can be reached, each after every block that dominates it.
    pub fn reverse_postorder(body: &Body, region: Region) -> Vec<Block> {
        let mut order = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut stack: Vec<_> = body.blocks(region).first().map(|&b| (b, 0)).into_iter().collect();
        seen.extend(stack.first().map(|top| top.0));
        while let Some((block, visited)) = stack.last_mut() {
            let edges = body.terminator(*block).map_or(&[][..], |op| &op.successors);
            // Last successor first, so that the reversed order follows the source.
            match edges.iter().rev().nth(*visited) {
                Some(edge) => {
                    *visited += 1;
                    if seen.insert(edge.block) {
                        stack.push((edge.block, 0));
                    }
                }
                None => order.extend(stack.pop().map(|top| top.0)),
            }
        }
        order.reverse();
        order
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Whether some path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.positions.contains_key(&block)
    }

    /// Whether every path from the entry to `later` passes through `earlier`.
    pub fn dominates(&self, earlier: Block, later: Block) -> bool {
        let Some(&later) = self.positions.get(&later) else { return true };
        self.positions.get(&earlier).is_some_and(|&earlier| {
            let (enter, leave) = self.intervals[earlier];
            (enter..leave).contains(&self.intervals[later].0)
        })
    }
}

/// Cooper, Harvey and Kennedy's iteration, over positions in reverse postorder.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents: Vec<_> =
        (0..predecessors.len()).map(|block| if block == 0 { 0 } else { UNKNOWN }).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..predecessors.len() {
            let known = predecessors[block].iter().copied().filter(|&p| parents[p] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let common = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    parents
}

/// Numbers a tree in preorder, given that parents come before their children.
fn tree_intervals(parents: &[usize]) -> Vec<(usize, usize)> {
    let mut sizes = vec![1; parents.len()];
    for node in (1..parents.len()).rev() {
        sizes[parents[node]] += sizes[node];
    }
    let mut intervals = vec![(0, parents.len()); parents.len()];
    let mut next_child = vec![1; parents.len()];
    for node in 1..parents.len() {
        let enter = next_child[parents[node]];
        next_child[parents[node]] += sizes[node];
        next_child[node] = enter + 1;
        intervals[node] = (enter, enter + sizes[node]);
    }
    intervals
}
