//! `omp.loop_nest`: the loops that run some of its iterations.

use firabi_ir::dialect::Overflow;
use firabi_ir::view::View;
use firabi_ir::{
    Attr, Body, Definition, Effects, Op, OpId, OpKind, Region, Type, Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::shares::Chunk;
use crate::analysis::origin::unconverted;
use crate::build::{Term, leaves_region};

/// One loop of the nest.
#[derive(Clone, Copy)]
struct Axis<'c> {
    first: Term<'c>,
    step: Term<'c>,
    count: Term<'c>,
}

impl<'c> Axis<'c> {
    fn index(self, position: Term<'c>) -> Term<'c> {
        self.first + position.to(self.first.ty()) * self.step
    }

    /// LLVM merges `1 + position` with the loop's own `index + 1`. It widens the index only if neither
    /// may overflow.
    fn start(self, c: &'c Lowering, position: Term<'c>) -> Term<'c> {
        match [self.first, self.step].map(Term::constant) {
            [Some(1), Some(1)] => exact_sum(c, position.to(self.first.ty()), self.first),
            _ => self.index(position),
        }
    }
}

fn exact_sum<'c>(c: &'c Lowering, left: Term, right: Term) -> Term<'c> {
    let sum = view::Binary { left: left.value, right: right.value }.build_as(OpKind::AddI);
    c.make(sum.having(key::OVERFLOW, Overflow::NSW), left.ty())
}

pub struct Nest<'c> {
    pub body: Region,
    pub indices: Vec<Value>,
    /// The outermost comes first.
    axes: Vec<Axis<'c>>,
    pub trips: Term<'c>,
}

/// What the last iteration does for `lastprivate`.
pub struct Epilogue {
    code: Region,
    /// The operations of the loop's body.
    inside: FxHashSet<OpId>,
    /// For each index, its sum with its step.
    successors: Vec<Value>,
}

impl<'c> Nest<'c> {
    pub fn new(c: &'c Lowering, op: &Op) -> Self {
        let view::LoopNest { bounds, is_inclusive, body } = op.view();
        if op.attrs.holds(key::TILE_SIZES) {
            c.refuse("the loops of a `tile` cannot be shared out");
        }
        let (depth, indices) =
            (bounds.len() / 3, c.read(|it| it.arguments(it.blocks(body)[0]).to_vec()));
        let axis = |at: usize| {
            let [first, last, step] = [0, 1, 2].map(|list| c.term(bounds[list * depth + at]));
            let end = if is_inclusive {
                last.index()
            } else {
                last.index() - step.is_below(0).select(c.index(-1), 1)
            };
            let stride = step.constant().map_or_else(|| step.index(), |it| c.int(it, Type::INDEX));
            let control = [first.index(), end, stride].map(|it| it.value);
            let count = c.value(|b| crate::build::trip_count(b, control));
            Axis { first, step: step.to(first.ty()), count: count.max(0) }
        };
        let axes: Vec<_> = (0..depth).map(axis).collect();
        let trips = axes[1..].iter().fold(axes[0].count, |trips, axis| trips * axis.count);
        Self { body, indices, axes, trips }
    }

    /// Hands `step` the number and the indices of each iteration of a chunk, which may be empty only
    /// if there is one loop. The innermost loop stays a loop of its own, which LLVM can vectorise.
    pub fn run(
        &self,
        c: &'c Lowering,
        chunk: Chunk<'c>,
        hints: Option<Attr>,
        step: impl FnOnce(Term<'c>, &[Term<'c>]),
    ) {
        let (&inner, outer) = self.axes.split_last().expect("the verifier requires a loop");
        let run_row = |start: Term<'c>, row: Chunk<'c>, outer_indices: &[Term<'c>]| {
            c.fold(row.length(), &[inner.start(c, row.first)], |at, index| {
                step(start + row.first + at, &[outer_indices, index].concat());
                vec![exact_sum(c, index[0], inner.step)]
            });
            hints.into_iter().for_each(|hints| c.annotate_loop(hints));
        };
        if outer.is_empty() {
            return run_row(c.index(0), chunk, &[]);
        }
        let first_row = chunk.first / inner.count;
        let (mut positions, mut rest) = (vec![first_row; outer.len()], first_row);
        for at in (1..outer.len()).rev() {
            positions[at] = rest.binary(OpKind::RemSI, outer[at].count);
            rest = rest / outer[at].count;
        }
        positions[0] = rest;
        c.fold(chunk.last / inner.count - first_row + 1, &positions, |row, positions| {
            let start = (first_row + row) * inner.count;
            let row =
                Chunk::new((chunk.first - start).max(0), (chunk.last - start).min(inner.count - 1));
            let indices = outer.iter().zip(positions).map(|(axis, &position)| axis.index(position));
            run_row(start, row, &indices.collect::<Vec<_>>());
            let (mut next, mut carry) = (positions.to_vec(), c.index(1));
            for at in (1..outer.len()).rev() {
                let advanced = positions[at] + carry;
                let wraps = advanced.equals(outer[at].count);
                (next[at], carry) =
                    (wraps.select(c.index(0), advanced), wraps.select(c.index(1), 0));
            }
            next[0] = positions[0] + carry;
            next
        });
    }

    /// flang ends each iteration by asking whether it is the last. It works the bounds out again for
    /// that, though the loop may have changed them, and the test keeps the loop from being vectorised.
    /// This takes it out of the body. Nothing else adds to an index before storing it.
    pub fn take_epilogue(&self, c: &Lowering) -> Option<Epilogue> {
        c.build(|b| {
            let body = &*b.body;
            let ends_iteration = |&&block: &&_| body.terminator(block).is_some_and(leaves_region);
            let [&block] =
                body.blocks(self.body).iter().filter(ends_iteration).collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let at = body.ops(block).len().checked_sub(2)?;
            let view::If { then, otherwise, .. } = body[body.ops(block)[at]].try_view()?;
            (body.walk(otherwise).len() <= 1).then_some(())?;
            let stores =
                body.ops(body.blocks(then)[0]).iter().filter_map(|&op| body[op].try_view());
            let stored: Vec<_> =
                stores.map(|view::Store { value, .. }| unconverted(body, value)).collect();
            let successor = |&index: &Value| {
                let sum = |&value: &Value| {
                    body.defined_as(value, OpKind::AddI).map(Op::view::<view::Binary>)
                };
                stored.iter().copied().find(|value| sum(value).is_some_and(|it| it.left == index))
            };
            let successors = self.indices.iter().map(successor).collect::<Option<_>>()?;
            let inside = body.walk(self.body).into_iter().collect();
            let epilogue = Epilogue { code: then, inside, successors };
            epilogue.borrowed(body, self.body)?;
            b.body.ops_mut(block).remove(at);
            Some(epilogue)
        })
    }

    /// Runs the epilogue after the last iteration.
    pub fn finish(&self, c: &'c Lowering, epilogue: Epilogue) {
        let borrowed = c.read(|body| epilogue.borrowed(body, self.body)).unwrap_or_default();
        let finals = self.axes.iter().map(|axis| axis.index(axis.count).value);
        let mut values: FxHashMap<_, _> = epilogue.successors.iter().copied().zip(finals).collect();
        for id in borrowed {
            let mut copy = c.read(|body| body[id].clone());
            let results = copy.results.clone();
            c.read(|body| {
                copy.uses_mut()
                    .for_each(|used| *used = *values.get(&body.resolve(*used)).unwrap_or(used))
            });
            values.extend(results.into_iter().zip(c.push_again(copy).iter().map(|it| it.value)));
        }
        values.into_iter().for_each(|(old, new)| c.substitute(epilogue.code, old, c.term(new)));
        c.splice(epilogue.code, &[]);
    }
}

impl Epilogue {
    /// The operations that flang's optimiser has made it share with the loop's body, each after its
    /// operands. `None` if one cannot be repeated.
    fn borrowed(&self, body: &Body, nest: Region) -> Option<Vec<OpId>> {
        let own: FxHashSet<_> = body.walk(self.code).into_iter().collect();
        let mut pending: Vec<_> = own.iter().flat_map(|&op| body[op].uses()).collect();
        let mut borrowed = FxHashSet::default();
        while let Some(value) = pending.pop().map(|value| body.resolve(value)) {
            match body.definition(value) {
                _ if self.successors.contains(&value) => {}
                Definition::Argument(block) if body.blocks(nest).contains(&block) => return None,
                Definition::Result(op)
                    if self.inside.contains(&op) && !own.contains(&op) && borrowed.insert(op) =>
                {
                    let is_plain = matches!(
                        body[op].kind.effects(),
                        Effects::Pure | Effects::Reads | Effects::Marks
                    );
                    (is_plain && body[op].regions.is_empty()).then_some(())?;
                    pending.extend(body[op].uses());
                }
                _ => {}
            }
        }
        Some(body.walk(nest).into_iter().filter(|op| borrowed.contains(op)).collect())
    }
}
