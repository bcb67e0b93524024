//! How much code one pass may write out in one function.
//!
//! LLVM's time grows faster than the size of a function. So the calls that come after the budget is
//! spent share one copy of their code, or stay calls of the runtime.

use firabi_ir::{Body, OpId};
use rustc_hash::FxHashSet;

use crate::analysis::nesting::placed_ops;

/// In values, of which an assignment of matrices defines about 300. Code in loops gains the most from
/// being written out, and has a budget of its own.
const OUTSIDE_LOOPS: usize = 2_500;
const INSIDE_LOOPS: usize = 7_500;

pub struct Budget {
    in_loops: FxHashSet<OpId>,
    /// Outside loops, and inside.
    left: [usize; 2],
}

impl Budget {
    pub fn of(body: &Body) -> Self {
        let in_loops =
            placed_ops(body).into_iter().filter(|it| it.1.is_in_loop()).map(|it| it.0).collect();
        Self { in_loops, left: [OUTSIDE_LOOPS, INSIDE_LOOPS] }
    }

    /// What may still be spent on replacing `op`.
    pub fn left(&self, op: OpId) -> usize {
        self.left[usize::from(self.in_loops.contains(&op))]
    }

    pub fn spend(&mut self, op: OpId, values: usize) {
        let left = &mut self.left[usize::from(self.in_loops.contains(&op))];
        *left = left.saturating_sub(values);
    }
}
