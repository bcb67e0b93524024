//! `unit-stride`: an innermost loop over arrays whose strides are known only when the program runs
//! gets a second version for when they have no gaps, which LLVM can vectorise.

use firabi_ir::dialect::LoopHints;
use firabi_ir::{Body, Definition, Module, Op, OpId, OpKind, Result, Rewrite, Value, key, view};
use rustc_hash::FxHashSet;

use crate::analysis::effects::may_write;
use crate::analysis::nesting::CountedLoop;
use crate::analysis::origin::origin_while;
use crate::analysis::shapes::{Slice, Subscript};
use crate::build;
use crate::build::callees::for_each_caller;
use crate::build::{Array, Code, Term};
use crate::context::Context;

/// A larger body gains little from vectors, and would take long to compile twice.
const MOST_OPS: usize = 600;
/// A loop that is known to be shorter is unrolled, whatever its strides.
const FEWEST_ITERATIONS: i128 = 8;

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
            let results = build::write(b, callees, |c| found.split(c, &accesses));
            Ok(b.replace(id, &results))
        })
    })
}

/// An innermost loop that stores nothing but numbers, and calls nothing.
struct Loop {
    op: Op,
    ops: Vec<OpId>,
    inside: FxHashSet<OpId>,
    /// The operations that every iteration runs.
    unconditional: FxHashSet<OpId>,
    /// What may change between iterations because the index does.
    moving: FxHashSet<Value>,
}

impl Loop {
    fn of(body: &Body, id: OpId) -> Option<Self> {
        let op = Some(&body[id]).filter(|op| op.kind == OpKind::DoLoop)?;
        let counted = CountedLoop::of(op)?;
        let step = body.constant_int(counted.step);
        let is_short = counted.span(body).is_some_and(|span| span.abs() < FEWEST_ITERATIONS - 1);
        let &[block] = body.blocks(counted.body) else { return None };
        let is_simple = |&op: &OpId| match body[op].kind {
            OpKind::Store => body.ty(body[op].view::<view::Store>().value).is_number(),
            OpKind::If | OpKind::LifetimeStart | OpKind::LifetimeEnd => true,
            _ => {
                !may_write(&body[op])
                    && body[op].regions.is_empty()
                    && !body[op].attrs.holds(key::UNIT_STRIDE)
            }
        };
        // Looking at the top level first keeps a deep nest from being walked once for each level.
        (matches!(step, Some(1 | -1)) && !is_short && body.ops(block).iter().all(is_simple))
            .then_some(())?;
        let ops = body.walk(counted.body);
        (ops.len() <= MOST_OPS && ops.iter().all(is_simple)).then_some(())?;

        // The variable of a `do` loop is stored at the top of each iteration, and loaded where it is used.
        let mut moving: FxHashSet<_> = body.arguments(block).iter().copied().collect();
        for op in ops.iter().map(|&op| &body[op]) {
            if let Some(view::Store { value, address }) = op.try_view()
                && moving.contains(&value)
            {
                moving.insert(address);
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
            let Some(view::ArrayCoor { base, slice: None, indices, .. }) = body[id].try_view()
            else {
                return false;
            };
            let ty = body.ty(base);
            ty.is_box()
                && !ty.is_polymorphic()
                && !ty.is_volatile()
                && ty.entity().element().is_number()
                && indices.first().is_some_and(|first| self.moving.contains(first))
                && self.is_fixed(body, base)
                && may_have_no_gaps(body, base)
        };
        self.ops.iter().copied().filter(is_wanted).collect()
    }

    /// Whether a descriptor, or the way to one, is the same in every iteration, and may be followed before
    /// the first. No number that the loop stores can be part of a descriptor.
    fn is_fixed(&self, body: &Body, value: Value) -> bool {
        use OpKind as K;
        match body.definition(value) {
            Definition::Result(op) if self.inside.contains(&op) => {
                let is_step = match body[op].kind {
                    K::Load => {
                        body.ty(value).is_box()
                            && !body.ty(body[op].view::<view::Load>().address).is_volatile()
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
        let is_present = descriptor.is_present();
        let is_tight = || {
            let array = Array::of(c, descriptor);
            array.dimensions[0].stride.equals(array.size)
        };
        c.choose(is_present, is_tight, || c.flag(true))
    }

    fn split(&self, c: &Code, accesses: &[OpId]) -> Vec<Value> {
        let mut descriptors = c.read(|body| {
            accesses.iter().map(|&it| body[it].view::<view::ArrayCoor>().base).collect::<Vec<_>>()
        });
        let mut seen = FxHashSet::default();
        descriptors.retain(|&descriptor| seen.insert(descriptor));
        let view::DoLoop { first, last, step, body, .. } = self.op.view();
        let [first, last, step] = [first, last, step].map(|bound| c.term(bound));
        let has_iterations =
            if step.constant() == Some(1) { !last.is_below(first) } else { !last.is_above(first) };
        let all_tight = || c.all(descriptors.iter().map(|&it| self.has_no_gaps(c, it)));
        let is_fast = c.choose(has_iterations, all_tight, || c.flag(true));

        let general = c.build(|b| {
            let mut general = self.op.clone();
            general.regions = [b.body.copy_region(body)].into_iter().collect();
            if !general.attrs.holds(key::LOOP_ANNOTATION) {
                general.attrs.write(key::LOOP_ANNOTATION, LoopHints::scalar());
            }
            accesses.iter().for_each(|&access| b.body[access].attrs.mark(key::UNIT_STRIDE));
            general
        });
        let results =
            c.choose_all(is_fast, || c.push_again(self.op.clone()), || c.push_again(general));
        results.into_iter().map(|result| result.value).collect()
    }
}

/// False if the first stride is known when compiling, or is unlikely to be that of one element.
fn may_have_no_gaps(body: &Body, descriptor: Value) -> bool {
    let keeps_stride = |op: &Op, source| match op.try_view() {
        Some(view::Rebox { slice, .. }) => first_step(body, slice) == Step::One,
        None => matches!(op.kind, OpKind::Declare | OpKind::Convert) && body.ty(source).is_box(),
    };
    let made = origin_while(body, descriptor, keeps_stride);
    let slice = (body.made_by(made).map(|view::Rebox { slice, .. }| slice))
        .or_else(|| body.made_by(made).map(|view::Embox { slice, .. }| slice));
    slice.is_none_or(|slice| first_step(body, slice) == Step::Unknown)
}

#[derive(PartialEq)]
enum Step {
    One,
    /// Another constant, a row, or a component of each element.
    Other,
    Unknown,
}

/// How a section steps through the first dimension of its array.
fn first_step(body: &Body, slice: Option<Value>) -> Step {
    let Some(slice) = slice.and_then(|slice| Slice::of(body, slice)) else { return Step::One };
    match (slice.subscripts.first(), slice.path) {
        (Some(&Subscript::Range { step, .. }), []) => match body.constant_int(step) {
            Some(1) => Step::One,
            Some(_) => Step::Other,
            None => Step::Unknown,
        },
        _ => Step::Other,
    }
}
