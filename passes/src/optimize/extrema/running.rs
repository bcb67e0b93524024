//! `e = max(e, x)` and `if (x > e) e = x` in a DO loop. The loop runs in blocks, and finds the extreme `x` of each in
//! any order. It also saves every `x`, so that they can be taken in order if a NaN or a zero turns up.

use firabi_ir::{Body, FloatPredicate, Op, OpId, OpKind, Region, Type, Value, key, view};
use rustc_hash::FxHashSet;

use super::{FEWEST_ITERATIONS, better_of, worst};
use crate::analysis::effects::{self, is_pure, uses_volatile};
use crate::analysis::nesting::CountedLoop;
use crate::analysis::sameness::are_same;
use crate::build::{Code, Term, trip_count};

const BLOCK: i64 = 256;
const MOST_OPS: usize = 300;

pub struct Running(Vec<Extremum>);

/// A variable that the loop uses for nothing else.
struct Extremum {
    variable: Value,
    /// The load of the variable, the comparison, and the operations that set it.
    ops: FxHashSet<OpId>,
    so_far: Value,
    element: Value,
    test: Value,
    /// The outcome of the test for which the element is taken.
    takes_if: bool,
    is_maximum: bool,
}

impl Running {
    pub fn of(body: &Body, counted: &Op, are_apart: &dyn Fn(Value, Value) -> bool) -> Option<Self> {
        let view::DoLoop { step, reduced: [], carried, body: region, .. } = counted.try_view()?
        else {
            return None;
        };
        let &[block] = body.blocks(region) else { return None };
        let ops = body.ops(block);
        let is_plain = body.constant_int(step) == Some(1)
            && counted.results.len() == carried.len()
            && !counted.attrs.holds(key::LOOP_ANNOTATION)
            && CountedLoop::of(counted)?.span(body).is_none_or(|it| it >= FEWEST_ITERATIONS.into())
            && ops.len() <= MOST_OPS;
        is_plain.then_some(())?;
        let found: Vec<_> =
            (0..ops.len()).filter_map(|at| Extremum::set_by(body, &ops[..=at])).collect();
        // With any other branch, LLVM would gain little from vectors.
        let is_simple = |&id: &OpId| {
            let op = &body[id];
            let is_known =
                is_pure(op) || matches!(op.kind, OpKind::Load | OpKind::Store | OpKind::Result);
            (is_known || found.iter().any(|it| it.ops.contains(&id))) && !uses_volatile(body, op)
        };
        (!found.is_empty() && ops.iter().all(is_simple)).then_some(())?;

        let all = body.walk(region);
        let is_alone = |it: &Extremum| {
            let own: FxHashSet<_> = it.ops.iter().flat_map(|&id| &body[id].results).collect();
            let is_inside = ops.iter().any(|&id| body[id].results.contains(&it.variable));
            let is_unrelated = |op: &Op| {
                let access = effects::Access::of(op)
                    .filter(|_| !op.results.iter().any(|&it| body.ty(it).is_box()));
                let address = access.and_then(|access| access.read.or(access.written));
                !op.uses().any(|used| own.contains(&used))
                    && address.is_none_or(|address| are_apart(it.variable, address))
            };
            !is_inside
                && all.iter().filter(|id| !it.ops.contains(id)).all(|&id| is_unrelated(&body[id]))
        };
        found.iter().all(is_alone).then_some(Self(found))
    }

    pub fn buffers(&self) -> usize {
        self.0.len()
    }

    pub fn write(&self, c: &Code, counted: &Op) -> Vec<Value> {
        let view::DoLoop { first, last, step, body, .. } = counted.view();
        let (count, mut short) = (c.value(|b| trip_count(b, [first, last, step])), counted.clone());
        short.regions[0] = c.build(|b| b.body.copy_region(body));

        let results = c.choose_likely(
            !count.is_below(FEWEST_ITERATIONS),
            || self.in_blocks(c, counted, count),
            || c.push_again(short),
        );
        results.iter().map(|it| it.value).collect()
    }

    fn in_blocks<'c>(&'c self, c: &'c Code, counted: &Op, count: Term<'c>) -> Vec<Term<'c>> {
        let whole: view::DoLoop = counted.view();
        let trackers: Vec<_> = self.0.iter().map(|it| Tracker::new(c, it)).collect();
        c.fold((count - 1) / BLOCK + 1, &c.terms(whole.carried), |block, carried| {
            let (first, length) =
                (c.term(whole.first) + block * BLOCK, (count - block * BLOCK).min(BLOCK));

            self.rewrite_body(c, whole.body, first, &trackers);
            let starts = self.0.iter().map(|it| worst(c, c.term(it.element).ty(), it.is_maximum));
            let initial: Vec<_> =
                carried.iter().copied().chain(starts).map(|it| it.value).collect();
            let (mut piece, last) = (counted.clone(), (first + (length - 1)).value);
            piece.set_operands(&view::DoLoop {
                first: first.value,
                last,
                carried: &initial,
                ..whole
            });
            let mut results = c.push(piece, &c.read(|body| body.types(&initial)));
            for (at, found) in results.split_off(carried.len()).into_iter().enumerate() {
                trackers[at].finish(c, found, length);
            }
            results
        })
    }

    /// Makes the loop carry the extreme values, after what it carries already.
    fn rewrite_body<'c>(&self, c: &'c Code, region: Region, first: Term, trackers: &[Tracker<'c>]) {
        let (index, so_far) = c.build(|b| {
            let block = b.body.blocks(region)[0];
            b.body.ops_mut(block).retain(|id| self.0.iter().all(|it| !it.ops.contains(id)));
            let add = |it: &Extremum| {
                b.body.insert_argument(block, b.body.arguments(block).len(), b.body.ty(it.element))
            };
            let so_far: Vec<_> = self.0.iter().map(add).collect();
            (b.body.arguments(block)[0], so_far)
        });
        c.edit(region, &|kind| kind == OpKind::Result, &mut |end| {
            let mut yielded = end.view::<view::Yield>().values.to_vec();
            for (it, &best) in trackers.iter().zip(&so_far) {
                let element = c.term(it.of.element);
                it.saved(c, c.term(index) - first).store(element);
                yielded.push(
                    better_of(c, c.term(best), it.without_nan(element), it.of.is_maximum).value,
                );
            }
            c.push(Op::new(OpKind::Result, &yielded), &[]);
            Some(Vec::new())
        });
    }
}

impl Extremum {
    /// For the last of the operations, which are those of the loop up to there.
    fn set_by(body: &Body, ops: &[OpId]) -> Option<Self> {
        let &last = ops.last()?;
        let (store, test, mut own) = match body[last].try_view() {
            Some(view::If { condition, then, .. }) => {
                let nested: Vec<_> =
                    body[last].regions.iter().flat_map(|&it| body.walk(it)).collect();
                let mut others = nested.iter().filter(|&&it| {
                    !is_pure(&body[it]) && !matches!(body[it].kind, OpKind::Load | OpKind::Result)
                });
                let [.., store, _] = *body.ops(*body.blocks(then).first()?) else { return None };
                let is_plain = body[last].results.is_empty()
                    && others.all(|&it| it == store)
                    && nested.iter().all(|&it| !uses_volatile(body, &body[it]));
                is_plain.then_some((store, condition, nested))?
            }
            None => {
                let choice =
                    body.definer(body[last].try_view::<view::Store>()?.value, OpKind::Select)?;
                (last, body[choice].view::<view::Select>().condition, vec![choice])
            }
        };
        let view::Store { value, address: variable } = body[store].try_view()?;
        let comparison = body.definer(test, OpKind::CmpF)?;
        let view::Binary { left, right } = body[comparison].view();
        let read = |it| {
            body.definer(it, OpKind::Load)
                .filter(|&id| body[id].view::<view::Load>().address == variable)
        };
        let (load, so_far, element) =
            read(left).map(|it| (it, left, right)).or(read(right).map(|it| (it, right, left)))?;
        let takes_if = match body.made_by(value).filter(|_| store == last) {
            Some(view::Select { yes, no, .. }) => [(element, so_far), (so_far, element)]
                .contains(&(yes, no))
                .then_some(yes == element)?,
            None => {
                let since_last_store = ops
                    .rsplit(|&it| {
                        it != last
                            && (body[it].kind == OpKind::Store || !body[it].regions.is_empty())
                    })
                    .next()?;
                let sees_the_same =
                    |one, other| since_last_store.contains(&one) && own.contains(&other);
                are_same(body, (element, value), &[], &sees_the_same).then_some(true)?
            }
        };
        let predicate = body[comparison].attrs.read(key::PREDICATE)?;
        let is_one_of = |all: [FloatPredicate; 2]| all.iter().any(|&it| it as u64 == predicate);
        let is_greater = is_one_of([FloatPredicate::Ogt, FloatPredicate::Oge]);
        let is_ordering = is_greater || is_one_of([FloatPredicate::Olt, FloatPredicate::Ole]);
        let is_known =
            is_ordering && element != so_far && [Type::F32, Type::F64].contains(&body.ty(element));
        (is_known && ops.contains(&load) && ops.contains(&comparison)).then_some(())?;
        own.extend([load, comparison, last]);
        let is_maximum = is_greater == ((element == left) == takes_if);
        Some(Self {
            variable,
            ops: own.into_iter().collect(),
            so_far,
            element,
            test,
            takes_if,
            is_maximum,
        })
    }
}

/// What is written for one variable.
struct Tracker<'c> {
    of: &'c Extremum,
    buffer: Term<'c>,
    /// The infinity that nothing beats. If LLVM knew its value, it would write slower tests.
    unbeaten: Term<'c>,
}

impl<'c> Tracker<'c> {
    fn new(c: &'c Code, of: &'c Extremum) -> Self {
        let ty = c.term(of.element).ty();
        Self {
            of,
            buffer: c.slot(Type::array(ty, Some(BLOCK as u64))),
            unbeaten: worst(c, ty, !of.is_maximum).pinned(),
        }
    }

    fn saved(&self, c: &'c Code, at: Term) -> Term<'c> {
        c.op(OpKind::CoordinateOf, &[self.buffer, at], self.unbeaten.ty().reference())
    }

    /// A NaN becomes `unbeaten`. The processor has one instruction for this.
    fn without_nan(&self, value: Term<'c>) -> Term<'c> {
        let is_within = if self.of.is_maximum { FloatPredicate::Olt } else { FloatPredicate::Ogt };
        value.compare_floats(is_within, self.unbeaten).select(value, self.unbeaten)
    }

    /// Sets the variable after a block.
    fn finish(&self, c: &'c Code, found: Term<'c>, length: Term<'c>) {
        let Extremum { variable, element, so_far, test, takes_if, is_maximum, ref ops } = *self.of;
        let [is_zero, met_nan] = [c.float(0.0, found.ty()), self.unbeaten]
            .map(|it| found.compare_floats(FloatPredicate::Oeq, it));
        // If the greatest magnitude is zero, it has no sign.
        let are_magnitudes =
            is_maximum && c.read(|body| body.defined_as(element, OpKind::AbsF).is_some());
        let order_matters = if are_magnitudes { met_nan } else { met_nan | is_zero };
        let found = if are_magnitudes { found.unary(OpKind::AbsF) } else { found };
        let step = |best: Term<'c>, next: Term<'c>| {
            let test = c.recompute(test, ops, [(element, next), (so_far, best)]);
            if takes_if { test.select(next, best) } else { test.select(best, next) }
        };
        let before = c.term(variable).get();
        let in_order = || {
            c.fold(length, &[before], |at, best| vec![step(best[0], self.saved(c, at).get())])[0]
        };
        let after =
            c.choose_likely(!order_matters, || vec![step(before, found)], || vec![in_order()])[0];
        // A variable that is never exceeded may be a constant.
        let bits =
            |it: Term<'c>| it.bits_as(if it.ty() == Type::F32 { Type::I32 } else { Type::I64 });
        c.when(!bits(after).equals(bits(before)), || c.term(variable).store(after));
    }
}
