//! `hoist-checks`: an innermost loop gets a second version without those of its checks that can be made
//! in advance. If one of them would fail, the first version runs, and stops at the right iteration.
//!
//! A number that moves by equal steps is within bounds throughout if it is at both ends. Both versions
//! compute the same, so a mistake here could hide an error, but not change a correct program's result.

use firabi_ir::dialect::{LoopHints, VariableFlags};
use firabi_ir::{
    Body, Definition, Effects, Module, Op, OpId, OpKind, Result, Rewrite, Type, Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{holds, is_mark};
use super::variables::ancestry;
use crate::analysis::effects::may_write;
use crate::analysis::origin::{origin, symbol_behind, unconverted};
use crate::build::callees::for_each_caller;
use crate::build::expansion::may_contain;
use crate::build::{self, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::names;

/// A larger body would take long to compile twice.
const MOST_OPS: usize = 3000;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !may_contain(module, is_mark) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        function.body.rewrite(|b, id| {
            let Some(found) = Loop::of(b.body, id) else { return Ok(Rewrite::Keep) };
            let results = build::write(b, callees, |c| found.split(c));
            Ok(b.replace(id, &results))
        })
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Motion {
    Fixed,
    /// It changes by the same amount in each iteration.
    Steady,
    Unknown,
}

struct Loop {
    op: Op,
    /// For the values that are made inside. All others are fixed.
    motions: FxHashMap<Value, Motion>,
    /// The first value and the step of each steady argument of the body.
    counters: FxHashMap<Value, (Value, Value)>,
    /// The loads that give what the same iteration has stored.
    forwarded: FxHashMap<Value, Value>,
    checks: Vec<OpId>,
}

impl Loop {
    fn of(body: &Body, id: OpId) -> Option<Self> {
        let view::DoLoop { first, step, carried, body: region, .. } = body[id].try_view()?;
        let &[block] = body.blocks(region) else { return None };
        let is_simple = |&id: &OpId| match body[id].kind {
            OpKind::Store
            | OpKind::Check
            | OpKind::If
            | OpKind::LifetimeStart
            | OpKind::LifetimeEnd => true,
            // Neither the C library's mathematics nor our own code changes a variable.
            OpKind::Call => body[id].callee().is_some_and(|it| {
                it.as_str().starts_with("firabi_")
                    || !names::is_unique(it) && body[id].uses().all(|it| body.ty(it).is_number())
            }),
            _ => !may_write(&body[id]) && body[id].regions.is_empty(),
        };
        body.ops(block).iter().all(is_simple).then_some(())?;
        let (ops, always) =
            (body.walk(region), body.ops(block).iter().copied().collect::<FxHashSet<_>>());
        (ops.len() <= MOST_OPS
            && ops.iter().all(is_simple)
            && ops.iter().any(|&it| is_mark(body[it].kind)))
        .then_some(())?;

        let stores: Vec<_> =
            ops.iter().filter_map(|&it| Some((it, body[it].try_view::<view::Store>()?))).collect();
        let mut found = Self {
            op: body[id].clone(),
            motions: body.arguments(block).iter().map(|&it| (it, Motion::Unknown)).collect(),
            counters: FxHashMap::from_iter([(body.arguments(block)[0], (first, step))]),
            forwarded: forwarded_loads(body, &ops, &always),
            checks: Vec::new(),
        };
        let (inside, next) = (
            ops.iter().copied().collect::<FxHashSet<_>>(),
            body.terminator(block)?.view::<view::Yield>().values,
        );
        for ((&counter, &start), &next) in
            body.arguments(block)[1..].iter().zip(carried).zip(&next[next.len() - carried.len()..])
        {
            let Some(view::Binary { left, right }) =
                body.defined_as(next, OpKind::AddI).map(Op::view)
            else {
                continue;
            };
            let amount = unconverted(body, right);
            let is_fixed = match body.definition(amount) {
                Definition::Result(op) => {
                    !inside.contains(&op) || body[op].kind == OpKind::Constant
                }
                other => other != Definition::Argument(block),
            };
            if is_fixed && *found.forwarded.get(&left).unwrap_or(&left) == counter {
                found.counters.insert(counter, (start, amount));
            }
        }
        found.motions.extend(found.counters.keys().map(|&it| (it, Motion::Steady)));
        for &id in &ops {
            let motion = found.motion_of(body, &body[id], always.contains(&id), &stores);
            found.motions.extend(body[id].results.iter().map(|&it| (it, motion)));
            if let Some(view::Check { value, low, high, .. }) = body[id].try_view()
                && found.motion(value) <= Motion::Steady
                && found.motion(low).max(found.motion(high)) == Motion::Fixed
            {
                found.checks.push(id);
            }
        }
        (!found.checks.is_empty() || ops.iter().any(|&it| body[it].attrs.holds(key::DEFERRABLE)))
            .then_some(found)
    }

    fn motion(&self, value: Value) -> Motion {
        self.motions.get(&value).copied().unwrap_or(Motion::Fixed)
    }

    fn motion_of(
        &self,
        body: &Body,
        op: &Op,
        always_runs: bool,
        stores: &[(OpId, view::Store)],
    ) -> Motion {
        use OpKind as K;
        if let Some(&stored) = op.results.first().and_then(|it| self.forwarded.get(it)) {
            return self.motion(stored);
        }
        let is_integer =
            |value: Value| body.ty(value).int_bits().is_some_and(|bits| (8..=64).contains(&bits));
        let motion = op.uses().map(|used| self.motion(used)).max().unwrap_or(Motion::Fixed);
        let is_kept = match motion {
            Motion::Steady => match op.kind {
                K::AddI | K::SubI | K::Convert => is_integer(op.result()),
                K::MulI => {
                    is_integer(op.result())
                        && op.uses().any(|used| self.motion(used) == Motion::Fixed)
                }
                _ => false,
            },
            // Arithmetic on reals may raise flags.
            _ if !op.regions.is_empty()
                || op
                    .uses()
                    .any(|it| body.ty(it).is_number() && body.ty(it).int_bits().is_none()) =>
            {
                false
            }
            _ if op.kind == K::Load => {
                let (view::Load { address }, ty) = (op.view(), body.ty(op.result()));
                let changes = |store: &view::Store| {
                    body.ty(store.value) == ty && may_overlap(body, store.address, address)
                };
                !body.ty(address).is_volatile()
                    && (always_runs || exists(body, address))
                    && !stores.iter().any(|it| changes(&it.1))
            }
            _ => {
                let may_fail = matches!(op.kind, K::DivSI | K::RemSI | K::DivUI | K::RemUI)
                    || op.uses().any(|it| body.ty(it).is_box() && !exists(body, it));
                let is_alias =
                    op.try_view::<view::Declare>().is_some_and(|it| !body.ty(it.address).is_box());
                (op.kind.effects() == Effects::Pure || is_alias) && (always_runs || !may_fail)
            }
        };
        if is_kept { motion } else { Motion::Unknown }
    }

    fn split(&self, c: &Code) -> Vec<Value> {
        let view::DoLoop { first, last, step, body, .. } = self.op.view();
        let count = c.value(|b| crate::build::trip_count(b, [first, last, step]));
        let mut test =
            Test { found: self, c, rounds: [c.index(0), count - 1], known: FxHashMap::default() };
        let is_safe = c.choose(count.is_above(0), || test.all(&self.checks), || c.flag(true));

        let mut checked = self.op.clone();
        checked.regions = [c.build(|b| b.body.copy_region(body))].into_iter().collect();
        if !checked.attrs.holds(key::LOOP_ANNOTATION) {
            checked.attrs.write(key::LOOP_ANNOTATION, LoopHints::scalar());
        }
        let hoisted: FxHashSet<_> = self.checks.iter().collect();
        c.build(|b| {
            let keep = |id| if hoisted.contains(&id) { Rewrite::Done } else { Rewrite::Keep };
            b.body.rewrite_in(body, |_, id| Ok(keep(id))).expect("nothing here fails");
        });
        let results = c.choose_likely(is_safe, || self.run_deferring(c), || c.push_again(checked));
        results.into_iter().map(|it| it.value).collect()
    }

    /// A test that is marked so only sets a flag in the loop, which LLVM can vectorise.
    fn run_deferring<'c>(&self, c: &'c Code) -> Vec<Term<'c>> {
        let region = self.op.regions[0];
        let count = c.read(|body| {
            body.walk(region).iter().filter(|&&it| body[it].attrs.holds(key::DEFERRABLE)).count()
        });
        let flags: Vec<_> = (0..count).map(|_| c.slot(Type::I64)).collect();
        flags.iter().for_each(|flag| flag.store(c.int(0, Type::I64)));
        let mut deferred = Vec::new();
        c.edit(region, &|kind| kind == OpKind::If, &mut |op| {
            let view::If { condition, then, .. } =
                op.attrs.holds(key::DEFERRABLE).then(|| op.view())?;
            let flag = flags[deferred.len()];
            flag.store(c.term(condition).select(c.int(1, Type::I64), flag.get()));
            deferred.push((flag, then));
            Some(Vec::new())
        });
        let results = c.push_again(self.op.clone());
        deferred
            .into_iter()
            .for_each(|(flag, then)| c.when(!flag.get().equals(0), || _ = c.splice(then, &[])));
        results
    }
}

fn forwarded_loads(body: &Body, ops: &[OpId], always: &FxHashSet<OpId>) -> FxHashMap<Value, Value> {
    let (mut stored, mut forwarded) = (FxHashMap::default(), FxHashMap::default());
    for &id in ops {
        if let Some(view::Store { value, address }) = body[id].try_view() {
            stored.insert(origin(body, address), always.contains(&id).then_some(value));
        } else if let Some(view::Load { address }) = body[id].try_view()
            && let Some(&Some(value)) = stored.get(&origin(body, address))
            && body.ty(value) == body.ty(body[id].result())
        {
            forwarded.insert(body[id].result(), value);
        }
    }
    forwarded
}

/// Whether memory or a descriptor is there to be read, even if the loop would not have read it.
fn exists(body: &Body, value: Value) -> bool {
    let mut steps =
        ancestry(body, value).skip_while(|op| op.kind == OpKind::Load && body.ty(value).is_box());
    let mut is_declared = false;
    steps.all(|op| {
        is_declared |= op.kind == OpKind::Declare;
        let is_unsure = op
            .attrs
            .or_empty(key::VARIABLE_FLAGS)
            .intersects(VariableFlags::OPTIONAL.union(VariableFlags::CRAY_POINTEE));
        !is_unsure
            && !matches!(op.kind, OpKind::ArrayCoor | OpKind::BoxAddr | OpKind::If | OpKind::Load)
    }) && is_declared
}

/// Different variables are taken to be apart, unless a pointer may lead from one to the other.
fn may_overlap(body: &Body, one: Value, other: Value) -> bool {
    let root = |address| {
        let last = ancestry(body, address).last();
        let symbol = last.and_then(|op| symbol_behind(body, op.results[0]));
        (
            symbol,
            symbol.is_none().then(|| {
                last.map_or(address, |op| op.operands.first().copied().unwrap_or(op.results[0]))
            }),
        )
    };
    let is_shared = |address| {
        ancestry(body, address).any(|op| {
            op.attrs.or_empty(key::VARIABLE_FLAGS).contains(VariableFlags::TARGET)
                || Ownership::of(body.ty(op.results[0])) == Ownership::Pointer
        })
    };
    root(one) == root(other) || is_shared(one) && is_shared(other)
}

/// Writes the test in front of a loop.
struct Test<'c, 'a, 'm> {
    found: &'c Loop,
    c: &'c Code<'a, 'm>,
    /// The numbers of the first and the last iteration.
    rounds: [Term<'c>; 2],
    /// A fixed value has one entry, and a steady one has two.
    known: FxHashMap<(Value, usize), Term<'c>>,
}

impl<'c> Test<'c, '_, '_> {
    /// A check may be what makes it safe to work out the next, as with a pointer and its target.
    fn all(&mut self, checks: &[OpId]) -> Term<'c> {
        let (c, mut all) = (self.c, self.c.flag(true));
        for (at, &check) in checks.iter().enumerate() {
            let operands = c.read(|body| body[check].operands.clone());
            if at > 0 && c.read(|body| operands.iter().any(|&it| self.is_risky(body, it))) {
                return c.choose(
                    all,
                    || firabi_ir::recurse(|| self.all(&checks[at..])),
                    || c.flag(false),
                );
            }
            let ends = if self.found.motion(operands[0]) == Motion::Fixed { 1 } else { 2 };
            for end in 0..ends {
                all = all & holds([0, 1, 2].map(|at| self.value(operands[at], end)));
            }
        }
        all
    }

    /// Whether a value takes a division or a look at memory that has not been written yet.
    fn is_risky(&self, body: &Body, value: Value) -> bool {
        let value = *self.found.forwarded.get(&value).unwrap_or(&value);
        let is_new =
            self.found.motions.contains_key(&value) && !self.known.contains_key(&(value, 0));
        body.defining_op(value).filter(|_| is_new).is_some_and(|op| {
            let looks =
                |it: Value| (op.kind == OpKind::Load || body.ty(it).is_box()) && !exists(body, it);
            matches!(op.kind, OpKind::DivSI | OpKind::RemSI | OpKind::DivUI | OpKind::RemUI)
                || op
                    .uses()
                    .any(|used| looks(used) || firabi_ir::recurse(|| self.is_risky(body, used)))
        })
    }

    /// A steady value is worked out as an `index`, in which it does not wrap round.
    fn value(&mut self, value: Value, end: usize) -> Term<'c> {
        let (c, found) = (self.c, self.found);
        let Some(&motion) = found.motions.get(&value) else { return c.term(value) };
        let end = if motion == Motion::Fixed { 0 } else { end };
        if let Some(&known) = self.known.get(&(value, end)) {
            return known;
        }
        let made = if let Some(&stored) = found.forwarded.get(&value) {
            self.value(stored, end)
        } else if let Some(&(start, step)) = found.counters.get(&value) {
            c.term(start).index() + self.rounds[end] * self.value(step, 0).index()
        } else {
            let mut op = c
                .read(|body| body.defining_op(value).cloned())
                .expect("only counters are arguments");
            let operands: Vec<_> =
                op.uses().map(|used| firabi_ir::recurse(|| self.value(used, end))).collect();
            match (motion, &operands[..]) {
                (Motion::Steady, &[left, right]) => {
                    left.to(Type::INDEX).binary(op.kind, right.to(Type::INDEX))
                }
                (Motion::Steady, &[source]) => source,
                // A declaration is not made twice.
                _ if op.kind == OpKind::Declare => operands[0].to(c.term(value).ty()),
                _ => {
                    op.uses_mut().zip(operands).for_each(|(used, new)| *used = new.value);
                    let results = op.results.clone();
                    self.known.extend(results.iter().map(|&it| (it, 0)).zip(c.push_again(op)));
                    self.known[&(value, 0)]
                }
            }
        };
        self.known.insert((value, end), made);
        made
    }
}
