//! The loops that branches make, whatever statements they came from.

use firabi_ir::{Block, Body, Region};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn successors(body: &Body, block: Block) -> impl Iterator<Item = Block> {
    body.terminator(block).into_iter().flat_map(|end| &end.successors).map(|edge| edge.block)
}

/// The blocks of a region that control can reach again without leaving the region.
pub fn repeating_blocks(body: &Body, region: Region) -> FxHashSet<Block> {
    match body.blocks(region) {
        [only] if successors(body, *only).next().is_none() => FxHashSet::default(),
        blocks => loops(body, blocks).into_iter().flatten().collect(),
    }
}

/// The strongly connected components that have a cycle, among `blocks`.
pub fn loops(body: &Body, blocks: &[Block]) -> Vec<Vec<Block>> {
    let states = blocks.iter().map(|&block| (block, State::Unseen)).collect();
    let mut search = Search { body, states, open: Vec::new(), loops: Vec::new() };
    blocks.iter().for_each(|&block| _ = search.visit(block));
    search.loops
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// At this position of [`Search::open`].
    Open(usize),
    Closed,
}

/// Tarjan's algorithm.
struct Search<'a> {
    body: &'a Body,
    states: FxHashMap<Block, State>,
    open: Vec<Block>,
    loops: Vec<Vec<Block>>,
}

impl Search<'_> {
    /// The first open block that can be reached from `block`.
    fn visit(&mut self, block: Block) -> Option<usize> {
        let position = match self.states.get(&block)? {
            State::Unseen => self.open.len(),
            &State::Open(position) => return Some(position),
            State::Closed => return None,
        };
        self.states.insert(block, State::Open(position));
        self.open.push(block);
        let reached = successors(self.body, block)
            .filter_map(|next| firabi_ir::recurse(|| self.visit(next)))
            .min();
        if reached.is_some_and(|reached| reached < position) {
            return reached;
        }
        let component = self.open.split_off(position);
        self.states.extend(component.iter().map(|&block| (block, State::Closed)));
        self.loops.extend(reached.map(|_| component));
        None
    }
}
