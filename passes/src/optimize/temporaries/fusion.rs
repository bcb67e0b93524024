//! `loop-fusion`: neighbouring array statements of one shape that use the same elements become one loop. So do
//! the mask and the branches of a `where`, after which LLVM drops the mask's temporary.

use firabi_ir::{Block, Body, Module, OpId, OpKind, Result, TypeKind, Value, key, view};

use super::elementwise::PerfectNest;
use super::{all_blocks, is_cheap};
use crate::analysis::effects::{Access, is_pure, may_write, uses_volatile};
use crate::analysis::linear::Linear;
use crate::analysis::overlap::Overlap;
use crate::analysis::sameness::are_same;
use crate::context::{Context, for_each_definition};

pub const NAME: &str = "loop-fusion";

/// A loop over more arrays would run out of registers.
const MOST_ACCESSES: usize = 16;
const MOST_OPS: usize = 200;
/// A loop that is known to be shorter is unrolled.
const FEWEST_ITERATIONS: i128 = 16;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let body = &function.body;
        if !body.may_contain(|kind| kind == OpKind::DoLoop) || crate::float::is_strict(function) {
            return Ok(());
        }
        let overlap = std::cell::LazyCell::new(|| Overlap::new(function));
        let are_apart = |a, b| overlap.are_apart(body, a, b);
        let of_block =
            |(_, block)| groups(body, block, &are_apart).into_iter().map(move |it| (block, it));
        let found: Vec<_> = all_blocks(body).flat_map(of_block).collect();
        for (block, group) in &found {
            for it in &group[1..] {
                context.remark(
                    function.body[it.nest.loops[0]].location,
                    NAME,
                    "fused this loop with the one before",
                );
            }
            fuse(&mut function.body, *block, group);
        }
        function.body.apply_replacements();
        Ok(())
    })
}

type AreApart<'a> = &'a dyn Fn(Value, Value) -> bool;

/// The runs of two or more loops that can be one. What stands between them can go in front of them.
fn groups(body: &Body, block: Block, are_apart: AreApart) -> Vec<Vec<Statement>> {
    let (mut groups, mut before) = (vec![Vec::<Statement>::new()], Vec::new());
    for &id in body.ops(block) {
        let (op, group) = (&body[id], groups.last_mut().expect("it starts with one"));
        if let Some(mut next) = Statement::of(body, id) {
            next.before = std::mem::take(&mut before);
            if next.can_join(body, group, are_apart) {
                group.push(next)
            } else {
                groups.push(vec![next])
            }
            continue;
        }
        let mut written = group.iter().flat_map(|it| &it.accesses).filter(|it| it.writes);
        let can_pass = match op.try_view() {
            Some(view::Load { address }) if !body.ty(address).is_volatile() => {
                body.ty(op.result()).is_box() || written.all(|it| are_apart(it.address, address))
            }
            _ => is_pure(op),
        };
        if op.kind == OpKind::Load {
            before.push(id);
        } else if may_write(op) || !op.regions.is_empty() {
            before.clear();
        }
        if !can_pass && !group.is_empty() {
            groups.push(Vec::new());
        }
    }
    groups.retain(|it| it.len() > 1);
    groups
}

/// The last loop gets the bodies of the others in front of its own.
fn fuse(body: &mut Body, block: Block, group: &[Statement]) {
    let Some((last, earlier)) = group.split_last() else { return };
    let mut ops = Vec::new();
    for it in earlier {
        it.nest
            .indices
            .iter()
            .zip(&last.nest.indices)
            .for_each(|(&old, &new)| body.replace_value(old, new));
        ops.append(body.ops_mut(it.nest.block));
        ops.pop();
        body.ops_mut(block).retain(|&id| id != it.nest.loops[0]);
    }
    body.ops_mut(last.nest.block).splice(0..0, ops);
    last.nest.loops.iter().for_each(|&it| _ = body[it].attrs.erase(key::UNORDERED));
}

/// A load or a store of a number.
struct Use {
    address: Value,
    writes: bool,
}

struct Statement {
    nest: PerfectNest,
    ops: Vec<OpId>,
    /// The loads since the last loop or write.
    before: Vec<OpId>,
    accesses: Vec<Use>,
    /// Whether it has a test or computes a mask. Fusing that with another loop might cost that one its vectors.
    is_masked: bool,
}

impl Statement {
    fn of(body: &Body, id: OpId) -> Option<Self> {
        let nest = PerfectNest::of(body, id)?;
        let is_short = body.constant_int(nest.extents[0]).is_some_and(|it| it < FEWEST_ITERATIONS);
        let has_directive = nest.loops.iter().any(|&it| body[it].attrs.holds(key::LOOP_ANNOTATION));
        let is_flat = body.ops(nest.block).iter().all(|&it| body[it].kind != OpKind::DoLoop);
        let ops = (is_flat && !is_short && !has_directive)
            .then(|| body.walk(nest.region))
            .filter(|it| it.len() <= MOST_OPS)?;
        let (mut accesses, mut is_masked) = (Vec::new(), false);
        for &id in &ops {
            let op = &body[id];
            (!uses_volatile(body, op)).then_some(())?;
            match op.kind {
                OpKind::Load if body.ty(op.result()).is_box() => {}
                OpKind::Load | OpKind::Store => {
                    let Access { read, written, .. } = Access::of(op)?;
                    let address = read
                        .or(written)
                        .filter(|&it| body.ty(it).pointee().is_some_and(|it| it.is_number()))?;
                    is_masked |= written.is_some()
                        && matches!(body.ty(address).entity().kind(), TypeKind::Logical { .. });
                    accesses.push(Use { address, writes: written.is_some() });
                }
                OpKind::If => is_masked = true,
                OpKind::Result | OpKind::DivF | OpKind::Sqrt => {}
                _ => (is_pure(op) && is_cheap(body, id)).then_some(())?,
            }
        }
        Some(Self { nest, ops, before: Vec::new(), accesses, is_masked })
    }

    fn can_join(&self, body: &Body, group: &[Self], are_apart: AreApart) -> bool {
        let all = || group.iter().chain([self]);
        if all().map(|it| it.accesses.len()).sum::<usize>() > MOST_ACCESSES {
            return false;
        }
        // Only numbers are stored, and none is part of a descriptor.
        let is_stable = |load: OpId| {
            let view::Load { address } = body[load].view();
            let mut written = all().flat_map(|it| &it.accesses).filter(|it| it.writes);
            all().any(|it| it.ops.contains(&load) || it.before.contains(&load))
                && !body.ty(address).is_volatile()
                && (body.ty(body[load].result()).is_box()
                    || written.all(|it| are_apart(it.address, address)))
        };
        // Whether a value of an earlier loop and one of this are equal in corresponding iterations.
        let is_same = |earlier: &Self, values| {
            let indices: Vec<_> = earlier
                .nest
                .indices
                .iter()
                .copied()
                .zip(self.nest.indices.iter().copied())
                .collect();
            are_same(body, values, &indices, &|a, b| is_stable(a) && is_stable(b))
        };
        let is_alike = |earlier: &Self| {
            earlier.is_masked == self.is_masked
                && earlier.nest.extents.len() == self.nest.extents.len()
                && earlier
                    .nest
                    .extents
                    .iter()
                    .zip(&self.nest.extents)
                    .all(|(&a, &b)| is_same(earlier, (a, b)))
        };
        let pairs = || {
            let earlier =
                group.iter().flat_map(|it| it.accesses.iter().map(move |access| (it, access)));
            earlier.flat_map(|(it, a)| self.accesses.iter().map(move |b| (it, a, b)))
        };
        let keeps_order = |(earlier, a, b): (&Self, &Use, &Use)| {
            !(a.writes || b.writes)
                || are_apart(a.address, b.address)
                || is_same(earlier, (a.address, b.address))
                    && earlier.is_one_to_one(body, a.address)
        };
        group.iter().all(is_alike)
            && pairs().any(|(earlier, a, b)| is_same(earlier, (a.address, b.address)))
            && pairs().all(keeps_order)
    }

    /// Whether each iteration has another element at this address.
    fn is_one_to_one(&self, body: &Body, address: Value) -> bool {
        let Some(view::ArrayCoor { base, shape, slice, indices, .. }) = body.made_by(address)
        else {
            return false;
        };
        let mut varying = self.nest.indices.clone();
        for op in self.ops.iter().map(|&it| &body[it]) {
            let reads_number = op.kind == OpKind::Load && !body.ty(op.result()).is_box();
            if reads_number || !op.regions.is_empty() || op.uses().any(|it| varying.contains(&it)) {
                varying.extend(&op.results);
            }
        }
        let has_subscript = |&index: &Value| {
            let mut subscripts = indices.iter().map(|&it| Linear::of(body, it, &|it| it));
            subscripts.any(|it| {
                it.factor(index).abs() == 1
                    && it.without(index).values().all(|it| !varying.contains(&it))
            })
        };
        [base].into_iter().chain(shape).chain(slice).all(|it| !varying.contains(&it))
            && self.nest.indices.iter().all(has_subscript)
    }
}
