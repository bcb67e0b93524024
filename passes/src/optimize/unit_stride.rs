//! `unit-stride`: an innermost loop over arrays whose strides are known only when the program runs
//! gets a second version for when they have no gaps, which LLVM can vectorise.

use firabi_ir::{
    Attr, Body, Definition, Effects, Module, Op, OpId, OpKind, Result, Rewrite, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Array, Code, Term};
use crate::support::callees::for_each_caller;
use crate::support::{Context, UNIT_STRIDE};

/// A larger body gains little from vectors, and would take long to compile twice.
const MOST_OPS: usize = 600;
/// A loop that is known to be shorter is unrolled, whatever its strides.
const FEWEST_TRIPS: i128 = 8;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(|kind| kind == OpKind::DoLoop) {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            let Some(found) = Loop::of(b.body, id) else { return Ok(Rewrite::Keep) };
            let accesses = found.accesses(b.body);
            if accesses.is_empty() {
                return Ok(Rewrite::Keep);
            }
            let results = code::write(b, callees, context.layouts, |c| found.split(c, &accesses));
            Ok(b.replace(id, &results))
        })
    })
}

/// An innermost loop that stores nothing but numbers, and calls nothing.
struct Loop {
    op: Op,
    ops: Vec<OpId>,
    inside: FxHashSet<OpId>,
    /// The operations that every trip runs.
    unconditional: FxHashSet<OpId>,
    /// What may change from trip to trip because the index does.
    moving: FxHashSet<Value>,
}

impl Loop {
    fn of(body: &Body, id: OpId) -> Option<Self> {
        let op = Some(&body[id]).filter(|op| op.kind == OpKind::DoLoop)?;
        let [first, last, step] = [0, 1, 2].map(|at| body.constant_int(op.operands[at]));
        let is_short = first.zip(last).is_some_and(|(a, b)| (b - a).abs() < FEWEST_TRIPS - 1);
        let &[block] = body.blocks(op.regions[0]) else { return None };
        let is_simple = |&op: &OpId| match body[op].kind {
            OpKind::Store => body.ty(body[op].operands[0]).is_number(),
            OpKind::If | OpKind::LifetimeStart | OpKind::LifetimeEnd => true,
            kind => {
                let has_effect = matches!(kind.effects(), Effects::Writes | Effects::Unknown);
                !has_effect && body[op].regions.is_empty() && !body[op].attrs.has(UNIT_STRIDE)
            }
        };
        // Looking at the top level first keeps a deep nest from being walked once for each level.
        (matches!(step, Some(1 | -1)) && !is_short && body.ops(block).iter().all(is_simple))
            .then_some(())?;
        let ops = body.walk(op.regions[0]);
        (ops.len() <= MOST_OPS && ops.iter().all(is_simple)).then_some(())?;

        // The variable of a `do` loop is stored at the top of each trip, and loaded where it is used.
        let mut moving: FxHashSet<_> = body.arguments(block).iter().copied().collect();
        for op in ops.iter().map(|&op| &body[op]) {
            if op.kind == OpKind::Store && moving.contains(&op.operands[0]) {
                moving.insert(op.operands[1]);
            } else if op.uses().any(|used| moving.contains(&used)) {
                moving.extend(&op.results);
            }
        }
        let (inside, unconditional) =
            (ops.iter().copied().collect(), body.ops(block).iter().copied().collect());
        Some(Self { op: op.clone(), ops, inside, unconditional, moving })
    }

    /// The elements that the loop steps through along a first dimension of unknown stride.
    fn accesses(&self, body: &Body) -> Vec<OpId> {
        let is_wanted = |&id: &OpId| {
            let op = &body[id];
            op.kind == OpKind::ArrayCoor
                && body.ty(op.operands[0]).is_box()
                && !body.ty(op.operands[0]).is_polymorphic()
                && !body.ty(op.operands[0]).is_volatile()
                && body.ty(op.operands[0]).entity().element().is_number()
                && op.optional(2).is_none()
                && op.group(3).first().is_some_and(|first| self.moving.contains(first))
                && self.is_fixed(body, op.operands[0])
                && may_have_no_gaps(body, op.operands[0])
        };
        self.ops.iter().copied().filter(is_wanted).collect()
    }

    /// Whether a descriptor, or the way to one, is the same on every trip, and may be followed before
    /// the first. No number that the loop stores can be part of a descriptor.
    fn is_fixed(&self, body: &Body, value: Value) -> bool {
        use OpKind as K;
        match body.definition(value) {
            Definition::Result(op) if self.inside.contains(&op) => {
                let is_step = match body[op].kind {
                    K::Load => {
                        body.ty(value).is_box() && !body.ty(body[op].operands[0]).is_volatile()
                    }
                    kind => matches!(kind, K::CoordinateOf | K::BoxAddr | K::Convert | K::Constant),
                };
                is_step
                    && self.unconditional.contains(&op)
                    && body[op].uses().all(|used| firabi_ir::recurse(|| self.is_fixed(body, used)))
            }
            _ => !self.moving.contains(&value),
        }
    }

    fn has_no_gaps<'c>(&self, c: &'c Code, descriptor: Value) -> Term<'c> {
        let descriptor = c.recompute(descriptor, &self.inside, None);
        // An absent argument is not used.
        let is_present = c.op(OpKind::IsPresent, &[descriptor], Type::I1);
        let is_tight = || {
            let array = Array::of(c, descriptor);
            array.dimensions[0].stride.equals(array.size)
        };
        c.choose(is_present, is_tight, || c.flag(true))
    }

    fn split(&self, c: &Code, accesses: &[OpId]) -> Vec<Value> {
        let mut descriptors =
            c.read(|body| accesses.iter().map(|&it| body[it].operands[0]).collect::<Vec<_>>());
        let mut seen = FxHashSet::default();
        descriptors.retain(|&descriptor| seen.insert(descriptor));
        let [first, last, step] = [0, 1, 2].map(|at| c.term(self.op.operands[at]));
        let has_trips =
            if step.constant() == Some(1) { !last.is_below(first) } else { !last.is_above(first) };
        let all_tight = || c.all(descriptors.iter().map(|&it| self.has_no_gaps(c, it)));
        let is_fast = c.choose(has_trips, all_tight, || c.flag(true));

        let general = c.build(|b| {
            let mut general = copy_of(b.body, &self.op, &mut FxHashMap::default());
            if !general.attrs.has("loopAnnotation") {
                let scalar = Attr::dialect("llvm.loop_annotation", "vectorize = <disable = true>");
                general.attrs.set("loopAnnotation", scalar);
            }
            accesses
                .iter()
                .for_each(|&access| _ = b.body[access].attrs.set(UNIT_STRIDE, Attr::UNIT));
            general
        });
        let run = |op: Op| {
            let results = c.build(|b| {
                let id = b.push(op, &b.body.types(&self.op.results));
                b.body[id].results.clone()
            });
            results.into_iter().map(|result| c.term(result)).collect()
        };
        let results = c.choose_all(is_fast, || run(self.op.clone()), || run(general));
        results.into_iter().map(|result| result.value).collect()
    }
}

/// False if the first stride is known when compiling, or is unlikely to be that of one element.
fn may_have_no_gaps(body: &Body, mut descriptor: Value) -> bool {
    while let Some(op) = body.defining_op(descriptor) {
        match op.kind {
            OpKind::Declare | OpKind::Convert if body.ty(op.operands[0]).is_box() => {}
            OpKind::Embox | OpKind::Rebox => {
                let slice = op.optional(2).and_then(|slice| body.defining_op(slice));
                let step = match slice.map(|slice| (slice.group(0), slice.group(1))) {
                    None => Some(1),
                    Some((&[_, last, step, ..], &[])) if !is_undefined(body, last) => {
                        body.constant_int(step)
                    }
                    // A row, or a component of each element.
                    Some(_) => return false,
                };
                if op.kind == OpKind::Embox || step != Some(1) {
                    return step.is_none();
                }
            }
            _ => break,
        }
        descriptor = op.operands[0];
    }
    true
}

fn is_undefined(body: &Body, value: Value) -> bool {
    body.defining_op(value).is_some_and(|op| op.kind == OpKind::Undefined)
}

/// A copy of an operation whose regions have no branches, with no results yet.
fn copy_of(body: &mut Body, original: &Op, copies: &mut FxHashMap<Value, Value>) -> Op {
    let mut op = original.clone();
    op.uses_mut().for_each(|used| *used = copies.get(used).copied().unwrap_or(*used));
    for region in &mut op.regions {
        let blocks = body.blocks(*region).to_vec();
        *region = body.new_region();
        for old in blocks {
            let new = body.new_block(&body.types(body.arguments(old)));
            copies.extend(body.arguments(old).iter().copied().zip(body.arguments(new).to_vec()));
            body.blocks_mut(*region).push(new);
            for inner in body.ops(old).to_vec() {
                let inner = body[inner].clone();
                let copy = firabi_ir::recurse(|| copy_of(body, &inner, copies));
                let copy = body.new_op(copy, &body.types(&inner.results));
                copies.extend(inner.results.iter().copied().zip(body[copy].results.clone()));
                body.ops_mut(new).push(copy);
            }
        }
    }
    op
}
