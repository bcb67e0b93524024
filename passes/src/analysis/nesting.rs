//! Where each operation stands: the regions and loops around it, and the thread that runs it.

use firabi_ir::{Body, Op, OpId, Region, Value, view};

use super::cycles::repeating_blocks;

/// What lies around an operation.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The region at whose start its stack slots belong.
    pub allocation_scope: Region,
    /// Whether its own region may have many blocks.
    pub allows_branches: bool,
    /// Whether other threads than the function's own may run it.
    pub on_other_threads: bool,
    /// How many loops it is in. All the cycles of branches in one region count as one.
    pub loop_depth: u32,
}

impl Surroundings {
    pub fn is_in_loop(self) -> bool {
        self.loop_depth > 0
    }
}

/// Every operation of a function, each before those nested in it.
pub fn placed_ops(body: &Body) -> Vec<(OpId, Surroundings)> {
    let outermost = Surroundings {
        allocation_scope: Body::ROOT,
        allows_branches: true,
        on_other_threads: false,
        loop_depth: 0,
    };
    let mut all = Vec::new();
    collect(body, Body::ROOT, outermost, &mut all);
    all
}

fn collect(body: &Body, region: Region, outer: Surroundings, all: &mut Vec<(OpId, Surroundings)>) {
    let repeating = repeating_blocks(body, region);
    for block in body.blocks(region) {
        let loop_depth = outer.loop_depth + u32::from(repeating.contains(block));
        for &id in body.ops(*block) {
            all.push((id, Surroundings { loop_depth, ..outer }));
            let Some(nesting) = body[id].kind.nesting() else { continue };
            for &nested in &body[id].regions {
                let inner = Surroundings {
                    allocation_scope: if nesting.is_allocation_scope {
                        nested
                    } else {
                        outer.allocation_scope
                    },
                    allows_branches: nesting.allows_branches,
                    on_other_threads: outer.on_other_threads || nesting.on_other_threads,
                    loop_depth: loop_depth + u32::from(nesting.repeats),
                };
                firabi_ir::recurse(|| collect(body, nested, inner, all));
            }
        }
    }
}

/// What `fir.do_loop` and `fir.iterate_while` have in common. `last` is inclusive.
pub struct CountedLoop {
    pub first: Value,
    pub last: Value,
    pub step: Value,
    pub body: Region,
}

impl CountedLoop {
    pub fn of(op: &Op) -> Option<Self> {
        if let Some(view::DoLoop { first, last, step, body, .. }) = op.try_view() {
            return Some(Self { first, last, step, body });
        }
        let view::IterateWhile { first, last, step, body, .. } = op.try_view()?;
        Some(Self { first, last, step, body })
    }

    /// The last index less the first, if both are constants.
    pub fn span(&self, body: &Body) -> Option<i128> {
        Some(body.constant_int(self.last)? - body.constant_int(self.first)?)
    }
}
