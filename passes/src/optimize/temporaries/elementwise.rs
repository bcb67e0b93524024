//! The loops that flang writes for an array expression.

use firabi_ir::{Block, Body, Definition, OpId, OpKind, Region, Value, key, view};
use rustc_hash::FxHashSet;

use super::MOST_OPS;
use crate::analysis::effects::{is_pure, uses_volatile};
use crate::analysis::linear::Linear;
use crate::build::{Code, Term};

/// Loops from one to an extent, of which each holds only the next.
pub struct PerfectNest {
    /// The outermost first.
    pub loops: Vec<OpId>,
    /// Both by dimension, the first of which is the innermost loop's.
    pub indices: Vec<Value>,
    pub extents: Vec<Value>,
    /// The body of the innermost loop.
    pub region: Region,
    pub block: Block,
}

impl PerfectNest {
    pub fn of(body: &Body, outermost: OpId) -> Option<Self> {
        let (mut loops, mut indices, mut extents) = (vec![outermost], Vec::new(), Vec::new());
        loop {
            let op = &body[loops[loops.len() - 1]];
            let view::DoLoop { first, last, step, body: region, .. } = op.try_view()?;
            let &[block] = body.blocks(region) else { return None };
            let counts = [first, step].iter().all(|&it| body.constant_int(it) == Some(1));
            (counts && op.results.is_empty() && !indices.contains(&last)).then_some(())?;
            indices.insert(0, body.arguments(block)[0]);
            extents.insert(0, last);
            match *body.ops(block) {
                [inner, _] if body[inner].kind == OpKind::DoLoop => loops.push(inner),
                _ => return Some(Self { loops, indices, extents, region, block }),
            }
        }
    }
}

/// A [`PerfectNest`] that may run in any order, and stores one element in each iteration.
pub struct Elementwise {
    pub loops: Vec<OpId>,
    pub indices: Vec<Value>,
    pub extents: Vec<Value>,
    /// The code of the innermost loop, at any depth.
    pub inside: FxHashSet<OpId>,
    block: Block,
    store: OpId,
}

impl Elementwise {
    pub fn of(body: &Body, outermost: OpId) -> Option<Self> {
        let PerfectNest { loops, indices, extents, region, block } =
            PerfectNest::of(body, outermost)?;
        loops.iter().all(|&it| body[it].attrs.holds(key::UNORDERED)).then_some(())?;
        let (&[.., store, _], all) = (body.ops(block), body.walk(region)) else { return None };
        let only_reads = |&id: &OpId| {
            let is_harmless = is_pure(&body[id])
                || matches!(
                    body[id].kind,
                    OpKind::Load | OpKind::If | OpKind::Result | OpKind::DoLoop
                );
            (id == store || is_harmless) && !uses_volatile(body, &body[id])
        };
        let view::Store { value, .. } = body[store].try_view()?;
        (body.ty(value).is_number() && all.len() <= MOST_OPS && all.iter().all(only_reads))
            .then_some(())?;
        Some(Self { loops, indices, extents, inside: all.into_iter().collect(), block, store })
    }

    pub fn stored(&self, body: &Body) -> view::Store {
        body[self.store].view()
    }

    /// The array of which an address is this iteration's element.
    pub fn array_at(&self, body: &Body, address: Value) -> Option<Value> {
        let view::ArrayCoor { base, slice: None, indices, .. } = body.made_by(address)? else {
            return None;
        };
        (indices == self.indices).then_some(base)
    }

    /// Whether every iteration computes this value, and gets the same.
    fn is_invariant(&self, body: &Body, value: Value) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match body.definition(value) {
                Definition::Result(id) if self.inside.contains(&id) => {
                    if !body[id].regions.is_empty() || !body.ops(self.block).contains(&id) {
                        return false;
                    }
                    pending.extend(body[id].uses().filter(|&it| seen.insert(it)));
                }
                _ if self.indices.contains(&value) => return false,
                _ => {}
            }
        }
        true
    }

    /// Whether every iteration computes this address, and it moves by a fixed amount in each dimension.
    pub fn is_regular(&self, body: &Body, address: Value) -> bool {
        let is_linear = |&subscript: &Value| {
            Linear::of(body, subscript, &|it| it)
                .values()
                .all(|it| self.indices.contains(&it) || self.is_invariant(body, it))
        };
        let is_unconditional = body
            .definer(address, OpKind::ArrayCoor)
            .is_some_and(|it| body.ops(self.block).contains(&it));
        self.is_invariant(body, address)
            || is_unconditional
                && body.made_by(address).is_some_and(
                    |view::ArrayCoor { base, shape, slice, indices, lengths }| {
                        let mut fixed = [base]
                            .into_iter()
                            .chain(shape)
                            .chain(slice)
                            .chain(lengths.iter().copied());
                        fixed.all(|it| self.is_invariant(body, it)) && indices.iter().all(is_linear)
                    },
                )
    }

    /// Computes one of the innermost loop's values here, for these indices.
    pub fn at<'c>(&self, c: &'c Code, value: Value, indices: &[Term<'c>]) -> Term<'c> {
        c.recompute(value, &self.inside, self.indices.iter().copied().zip(indices.iter().copied()))
    }

    /// The loads of the innermost loop, in a fixed order.
    pub fn loads(&self, body: &Body) -> Vec<OpId> {
        let mut loads: Vec<_> =
            self.inside.iter().copied().filter(|&it| body[it].kind == OpKind::Load).collect();
        loads.sort_by_key(|&it| body[it].result().index());
        loads
    }
}
